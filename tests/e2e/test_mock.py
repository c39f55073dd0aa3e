"""`saunter mock` over real HTTP."""

import gzip
import http.client
import json
import signal
import socket
import time
import urllib.parse

import pytest


def connect(server, timeout=20):
    return http.client.HTTPConnection(urllib.parse.urlsplit(server.url).netloc, timeout=timeout)


def get(connection, target, **headers):
    connection.request("GET", target, headers={name.replace("_", "-"): value for name, value in headers.items()})
    reply = connection.getresponse()
    return reply, reply.read()


def exchange(server, *pieces):
    """Sends raw bytes, and gives all that comes back."""
    address = urllib.parse.urlsplit(server.url)
    with socket.create_connection((address.hostname, address.port), timeout=20) as raw:
        raw.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for piece in pieces:
            raw.sendall(piece)
            time.sleep(0.02)
        return raw.makefile("rb").read()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_it_counts_what_it_serves_and_prints_that_at_the_end(mock_server, stop):
    server = mock_server("twitter", "star:151")
    connection = connect(server)
    page = json.loads(get(connection, "/2/users/1/followers", authorization="Bearer any")[1])
    first_socket = connection.sock
    rest = get(connection, "/2/users/1/followers?pagination_token=" + page["meta"]["next_token"],
               authorization="Bearer any")[1]
    assert [user["username"] for user in page["data"] + json.loads(rest)["data"]] == [f"u{n}" for n in range(2, 152)]
    assert get(connection, "/_mock/health")[0].status == 200
    assert connection.sock is first_socket

    tally = server.tally()
    assert (tally["requests"], tally["records"], tally["money"], tally["over_quota"]) == (2, 150, 1.5, 0)
    server.process.send_signal(stop)
    assert json.loads(server.process.communicate(timeout=20)[0]) == tally
    assert server.process.returncode == 0


def test_it_serves_a_graph_from_files(mock_server, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\n5,9\n")
    (tmp_path / "nodes.csv").write_text("id,label\n5,1\n9,0\n")
    for mutual, followers in [(False, []), (True, ["9"])]:
        account = json.loads(get(connect(mock_server("mock", tmp_path, mutual=mutual)), "/accounts/5")[1])
        assert (account["verified"], account["followers"], account["following"]) == (True, followers, ["9"])


def test_links_lead_back_to_the_host_that_was_asked(mock_server):
    reply, _ = get(connect(mock_server("mastodon", "star:100")), "/api/v1/accounts/1/followers", host="mock:8080")
    assert reply.headers["Link"].startswith("<http://mock:8080/api/v1/accounts/1/followers?")


def test_a_body_may_arrive_in_pieces_and_requests_together(mock_server):
    body = b'{"query":"{viewer{login}}"}'
    head = b"POST /graphql HTTP/1.1\r\nUser-Agent: t\r\nAuthorization: Bearer t\r\nContent-Length: %d\r\n" % len(body)
    replies = exchange(mock_server("github", "ba:10"), head[:9], head[9:] + b"\r\n" + body[:5],
                       body[5:] + head + b"Connection: close\r\n\r\n" + body)
    assert replies.count(b'{"data":{"viewer":{"login":"u1"}}}') == 2


@pytest.mark.parametrize("option, asked, compressed",
                         [(True, "br, gzip", True), (True, "gzip;q=0", False), (False, "gzip", False)])
def test_gzip_needs_both_the_option_and_the_clients_wish(mock_server, option, asked, compressed):
    connection = connect(mock_server("mock", "star:1000", gzip=option))
    for _ in range(2):
        reply, body = get(connection, "/accounts/1", accept_encoding=asked)
        assert (reply.headers["Content-Encoding"] == "gzip") == compressed
        assert len(json.loads(gzip.decompress(body) if compressed else body)["followers"]) == 999


def test_a_delayed_reply_holds_up_no_other(mock_server):
    server = mock_server("mock", "ba:10", latency=3600000)
    waiting = [connect(server, timeout=0.2) for _ in range(3)]
    for connection in waiting:
        with pytest.raises(TimeoutError):
            get(connection, "/info")
    assert server.tally()["requests"] == 3


@pytest.mark.parametrize("kind, error", [("reset", ConnectionResetError), ("cut_body", http.client.IncompleteRead)])
def test_a_broken_delivery_reaches_the_client_as_such(mock_server, kind, error):
    with pytest.raises(error):
        get(connect(mock_server("mock", "ba:10", faults=1, fault_kinds=kind)), "/accounts/1")


def test_a_stall_sends_the_headers_and_then_nothing(mock_server):
    connection = connect(mock_server("mock", "ba:10", faults=1, fault_kinds="stall"))
    connection.request("GET", "/accounts/1")
    reply = connection.getresponse()
    assert reply.status == 200
    connection.sock.settimeout(0.3)
    with pytest.raises(TimeoutError):
        reply.read(1)


def test_a_malformed_or_huge_request_is_refused_and_the_server_goes_on(mock_server):
    server = mock_server("mock", "ba:10")
    for request, status in [(b"hello\r\n\r\n", b"400"),
                            (b"GET /info HTTP/1.1\r\nHost: a/b\r\n\r\n", b"400"),
                            (b"GET /" + b"a" * 100000 + b" HTTP/1.1\r\n\r\n", b"431"),
                            (b"POST /info HTTP/1.1\r\nContent-Length: 2000000\r\n\r\n", b"413")]:
        assert exchange(server, request).split()[1] == status
    assert server.tally()["requests"] == 0


def test_wrong_usage_exits_2_with_the_cause(saunter, mock_server):
    taken = urllib.parse.urlsplit(mock_server("mock", "ba:10").url).netloc
    for arguments, cause in [(["--listen", taken], "in use"), (["--listen", "8080"], "HOST:PORT"),
                             (["--faults", "5%"], "share from 0 to 1"), (["--quirks", "closed"], "no quirk")]:
        done = saunter("mock", "--api", "mock", "--graph", "ba:10", *arguments, status=2)
        assert cause in done.stderr and done.stdout == ""
