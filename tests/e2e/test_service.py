"""The daemon as its operator sees it: signals, status, systemd's protocol and the listener."""

import contextlib
import json
import os
import pty
import re
import signal
import socket
import sqlite3
import urllib.error
import urllib.request

import pytest

from crawls import SEEDS, TOKEN, costs, query, status, visits, wait_until


def get(url, **headers):
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                urllib.request.Request(url, headers=headers), timeout=30) as reply:
            return reply.status, reply.read().decode()
    except urllib.error.HTTPError as error:
        return error.code, error.read().decode()


@pytest.fixture
def waiting_crawl(mock_server, write_config):
    """The config of a crawl that soon has to wait an hour for quota. Its first refresh precedes its starts."""
    server = mock_server("twitter", "ba:3000", quota=40, window=3600, latency=15)
    return write_config(network={"api": "twitter", "url": server.url}, walk={"seeds": SEEDS}, budget={"requests": 500})


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_checkpoints_a_waiting_crawl(saunter, waiting_crawl, stop):
    daemon = saunter.start("run", waiting_crawl, env=TOKEN)
    waiting = wait_until(lambda: (found := status(saunter, waiting_crawl)).get("state") == "waiting" and found)
    assert waiting["until"] > waiting["updated_at"] and waiting["exit"] == 0
    assert "already running" in saunter("run", waiting_crawl, env=TOKEN, status=2).stderr
    daemon.send_signal(stop)
    assert daemon.wait(30) == 0
    assert status(saunter, waiting_crawl)["state"] == "stopped"
    assert visits(waiting_crawl)[-1][0] == waiting["steps"] > 0


def test_a_signal_ends_a_request_that_stalls(saunter, mock_server, write_config):
    server = mock_server("twitter", "ba:300", faults=1, fault_kinds="stall")
    config = write_config(network={"api": "twitter", "url": server.url, "timeout": 600}, walk={"seeds": SEEDS},
                          budget={"steps": 5})
    daemon = saunter.start("run", config, env=TOKEN)
    wait_until(lambda: server.tally()["requests"])
    daemon.terminate()
    assert daemon.wait(30) == 0
    assert costs(config) == {"requests": 1, "records": 4, "money": 0.04}


def test_systemd_hears_of_it_and_a_reload_takes_the_new_budget(saunter, waiting_crawl, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0saunter-test-{os.getpid()}")
        manager.settimeout(60)

        def hear(text):
            while text not in (message := manager.recv(4096).decode()):
                pass
            return message

        daemon = saunter.start("run", waiting_crawl, env={**TOKEN, "NOTIFY_SOCKET": f"@saunter-test-{os.getpid()}"})
        hear("READY=1")
        for _ in range(2):
            assert "WATCHDOG=1" in hear("for quota")
        waiting_crawl.write_text(waiting_crawl.read_text().replace("500", "50"))
        daemon.send_signal(signal.SIGHUP)
        hear("RELOADING=1")
        hear("READY=1")
        assert daemon.wait(60) == 0
    assert status(saunter, waiting_crawl)["reason"] == "budget.requests is spent"


def test_the_listener_serves_health_status_metrics_and_report(saunter, waiting_crawl):
    daemon = saunter.start("run", waiting_crawl, "--set", "monitor.listen=127.0.0.1:0", env=TOKEN)
    url = re.search(r"http://\S+", daemon.stderr.readline())[0]
    wait_until(lambda: get(url + "/healthz") == (200, "waiting\n"))
    spent = costs(waiting_crawl)["requests"]
    assert json.loads(get(url + "/status")[1])["requests"] == spent
    assert f"\nsaunter_requests {spent:.0f}\n" in get(url + "/metrics")[1]
    wait_until(lambda: "<svg" in get(url + "/report")[1])
    assert query(waiting_crawl.with_suffix(".db"), "SELECT round(sum(weight), 9) FROM sample") == [(1,)]
    assert get(url + "/status", Host="rebound.example.org")[0] == 403
    assert get(url + "/crawl.db")[0] == 404


def test_a_failed_weighing_is_noticed_although_the_caller_ignores_sigchld(saunter, write_config):
    config = write_config(network={"api": "mock"}, walk={"seeds": SEEDS}, budget={"steps": 5}, mock={"graph": "ba:300"})
    saunter("run", config)
    with contextlib.closing(sqlite3.connect(config.with_suffix(".db"))) as db:
        db.execute("CREATE TRIGGER refusal BEFORE INSERT ON weighing BEGIN SELECT raise(ABORT, 'refused'); END")
    run = saunter("run", config, status=1, preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert "could not be weighed" in run.stderr


def test_a_terminal_shows_spending_and_time_left(saunter, waiting_crawl):
    try:
        screen, terminal = pty.openpty()
    except OSError:
        pytest.skip("this machine has no pseudo-terminals")
    saunter.start("run", waiting_crawl, env=TOKEN, stderr=terminal)
    os.close(terminal)
    shown = ""
    while "for quota" not in shown:
        shown += os.read(screen, 4096).decode()
    os.close(screen)
    assert re.search(r"\d+%: \d+ of 500 requests, \$[\d.]+, \d+ steps, .* left; waiting", shown)
