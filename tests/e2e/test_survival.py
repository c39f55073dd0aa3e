"""The real program is killed, starved of disk, and given hostile servers. SAUNTER_KILLS sets how often it is killed."""

import contextlib
import gzip
import http.server
import os
import random
import resource
import shutil
import socket
import ssl
import subprocess
import threading
import time

import pytest

from crawls import SEEDS, TOKEN, costs, query, status, visits, wait_until

KILLS = int(os.environ.get("SAUNTER_KILLS", 6))
GRAPH = "social:20000"


def pipe(source, sink):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    with contextlib.suppress(OSError):
        socket.socket.shutdown(sink, socket.SHUT_RDWR)


@pytest.fixture
def tls_front(tmp_path):
    """tls_front(url) puts TLS in front of a server, and gives its URL and its certificate."""
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    listener = socket.create_server(("127.0.0.1", 0))

    def relay(client, port):
        with contextlib.suppress(OSError), context.wrap_socket(client, server_side=True) as front, \
                socket.create_connection(("127.0.0.1", port)) as back:
            threading.Thread(target=pipe, args=(back, front), daemon=True).start()
            pipe(front, back)

    def accept(port):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=relay, args=(listener.accept()[0], port), daemon=True).start()

    def start(url):
        threading.Thread(target=accept, args=(int(url.rsplit(":", 1)[1]),), daemon=True).start()
        return f"https://127.0.0.1:{listener.getsockname()[1]}", certificate

    with listener:
        yield start
        listener.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def scripted_server():
    """scripted_server(reply) answers every GET with reply(request) -> status, headers, body."""
    servers = []

    def start(reply):
        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                code, headers, body = reply(self)
                self.send_response(code)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                with contextlib.suppress(OSError):
                    self.wfile.write(body)

            def log_message(self, *_):
                pass

        servers.append(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.02,), daemon=True).start()
        return f"http://127.0.0.1:{servers[-1].server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def twin_crawls(saunter, write_config, network, method, steps):
    """The config of a crawl over HTTP, and the visits that it has when nothing disturbs it."""
    sections = {"walk": {"method": method, "seeds": SEEDS, "walkers": 4, "random_seed": 3, "warmup": 10},
                "budget": {"steps": steps}}
    calm = write_config("calm", network={"api": "twitter"}, mock={"graph": GRAPH}, **sections)
    saunter("run", calm)
    return write_config(network={"api": "twitter", **network}, **sections), visits(calm), costs(calm)


@pytest.mark.parametrize("method, over_tls", [("mhrw", False), ("usde", False), ("beta-mhrw", False), ("auto", True)])
def test_kill_9_changes_no_visit(saunter, mock_server, write_config, tls_front, method, over_tls):
    server = mock_server("twitter", GRAPH, quota="off", latency=2, jitter=3)
    network = dict(zip(("url", "ca_file"), tls_front(server.url))) if over_tls else {"url": server.url}
    config, expected, calm_costs = twin_crawls(saunter, write_config, network, method, 20 * KILLS)
    moments = random.Random(1)
    for _ in range(KILLS):
        goal = server.tally()["requests"] + moments.randrange(int(calm_costs["requests"]) // KILLS // 2)
        daemon = saunter.start("run", config, env=TOKEN)
        wait_until(lambda: server.tally()["requests"] >= goal)
        time.sleep(moments.random() / 100)
        daemon.kill()
        assert daemon.wait() == -9
    assert (status(saunter, config)["state"], status(saunter, config)["exit"]) == ("dead", 1)
    saunter("run", config, env=TOKEN)
    assert visits(config) == expected
    assert query(config.with_suffix(".db"), "PRAGMA integrity_check") == [("ok",)]
    served = server.tally()
    assert served["requests"] <= costs(config)["requests"] <= calm_costs["requests"] + 8 * KILLS
    assert served["money"] <= costs(config)["money"]


def test_kill_9_changes_no_weight_of_a_survey(saunter, mock_server, write_config):
    graph = f"bluesky:{5000 * KILLS}"
    sections = {"walk": {"random_seed": 3}, "budget": {"steps": 16 * KILLS}}
    calm = write_config("calm", network={"api": "bluesky"}, mock={"graph": graph}, **sections)
    saunter("run", calm)
    server = mock_server("bluesky", graph, quota="off", latency=2, jitter=3)
    config = write_config(network={"api": "bluesky", "url": server.url, "requests_per_second": 10_000}, **sections)
    moments = random.Random(1)
    for _ in range(KILLS):
        goal = server.tally()["requests"] + moments.randrange(int(costs(calm)["requests"]) // KILLS)
        daemon = saunter.start("run", config)
        wait_until(lambda: server.tally()["requests"] >= goal)
        daemon.kill()
        assert daemon.wait() == -9
    saunter("run", config)
    weights = "SELECT account_id, round(weight, 12) FROM sample ORDER BY 1"
    assert query(config.with_suffix(".db"), weights) == query(calm.with_suffix(".db"), weights)
    # A kill costs the 6 requests in flight, and the at most 20 replies that are held in doubt.
    assert server.tally()["requests"] <= costs(config)["requests"] <= costs(calm)["requests"] + (6 + 20) * KILLS


def test_a_file_that_cannot_grow_stops_the_crawl_until_it_can(saunter, mock_server, write_config):
    server = mock_server("twitter", GRAPH, quota="off")
    config, expected, _ = twin_crawls(saunter, write_config, {"url": server.url}, "mhrw", 60)
    stopped = saunter("run", config, env=TOKEN, status=3,
                      preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000)))
    assert "make room" in stopped.stderr
    assert 0 < server.tally()["requests"] <= costs(config)["requests"]
    saunter("run", config, env=TOKEN)
    assert visits(config) == expected
    assert query(config.with_suffix(".db"), "PRAGMA integrity_check") == [("ok",)]


def test_a_full_disk_loses_nothing(saunter, mock_server, write_config, tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=3m", "tmpfs", disk], capture_output=True).returncode != 0:
        pytest.skip("a small disk cannot be mounted by this user")
    try:
        server = mock_server("twitter", GRAPH, quota="off")
        config, expected, calm_costs = twin_crawls(saunter, write_config, {"url": server.url}, "auto", 60)
        config = shutil.move(config, disk / config.name)
        saunter("run", config, env=TOKEN, status=3)
        assert status(saunter, config)["state"] == "needs a person"
        subprocess.run(["mount", "-o", "remount,size=100m", disk], check=True)
        saunter("run", config, env=TOKEN)
        assert visits(config) == expected
        assert costs(config) == calm_costs
        assert query(config.with_suffix(".db"), "PRAGMA integrity_check") == [("ok",)]
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


def test_an_unknown_certificate_is_refused(saunter, mock_server, write_config, tls_front):
    server = mock_server("twitter", "ba:300")
    config = write_config(network={"api": "twitter", "url": tls_front(server.url)[0]}, walk={"seeds": SEEDS},
                          budget={"steps": 5})
    assert "certificate" in saunter("run", config, env=TOKEN, status=3).stderr
    assert server.tally()["requests"] == costs(config)["requests"] == 0


def test_a_reply_that_unpacks_past_the_limit_is_refused(saunter, scripted_server, write_config):
    bomb = gzip.compress(b" " * (65 << 20), compresslevel=1)
    url = scripted_server(lambda request: (200, {"Content-Encoding": "gzip"}, bomb))
    config = write_config(network={"api": "mock", "url": url}, walk={"seeds": ["1"]}, budget={"steps": 5})
    assert "64 MB" in saunter("run", config, status=1).stderr


def test_the_proxy_is_used_and_an_echoed_token_goes_nowhere(saunter, scripted_server, write_config, tmp_path):
    seen = []

    def echo(request):
        seen.append((request.path, request.headers["User-Agent"]))
        body = '{"title": "%s", "detail": "%s"}' % (request.headers["Authorization"], request.headers["Authorization"])
        return 500 if len(seen) == 1 else 403, {}, body.encode()

    proxy = scripted_server(echo)
    config = write_config(network={"api": "twitter", "url": "http://127.0.0.1:1", "contact": "study@example.org"},
                          walk={"seeds": SEEDS}, budget={"steps": 5})
    run = saunter("run", config, env={**TOKEN, "http_proxy": proxy, "SPDLOG_LEVEL": "trace"}, status=3)
    assert seen[0][0].startswith("http://127.0.0.1:1/2/users") and "study@example.org" in seen[0][1]
    written = run.stdout + run.stderr + str(status(saunter, config))
    written += "".join(path.read_bytes().decode("latin-1") for path in tmp_path.iterdir())
    assert TOKEN["SAUNTER_TOKEN"] not in written
