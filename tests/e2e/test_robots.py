"""A robots.txt that has moved to another host."""

import http.server
import threading

import pytest


@pytest.fixture
def serve():
    """serve(address, status, headers, body) answers every GET so, and gives its URL and the paths asked for."""
    servers = []

    def start(address, status, headers, body):
        asked = []

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)
                self.send_response(status)
                for name, value in {**headers, "Content-Length": len(body)}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

            def log_message(self, *arguments):
                pass

        servers.append(http.server.HTTPServer((address, 0), Handler))
        threading.Thread(target=servers[-1].serve_forever, args=(0.01,), daemon=True).start()
        return f"http://{address}:{servers[-1].server_port}", asked

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.mark.parametrize("address, status, cause, requests", [
    ("127.0.0.1", 3, "robots.txt forbids", ["/rules.txt"]),
    ("127.0.0.2", 1, "private address", [])])
def test_it_is_followed_but_into_no_other_private_address(saunter, write_config, serve, address, status, cause,
                                                          requests):
    elsewhere, asked = serve(address, 200, {}, b"User-agent: *\nDisallow: /\n")
    home, _ = serve("127.0.0.1", 301, {"Location": elsewhere + "/rules.txt"}, b"")
    config = write_config(network={"api": "mastodon", "url": home}, budget={"steps": 1})
    assert cause in saunter("check", config, status=status).stderr
    assert asked == requests
