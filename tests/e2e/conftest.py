"""Fixtures for tests of the real program, which the environment variable SAUNTER names (default: build/saunter)."""

import datetime
import json
import os
import pathlib
import subprocess
import urllib.request

import pytest

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]


class Program:
    """Runs saunter in a test's own folder, away from the user's tokens, proxies and service manager."""

    def __init__(self, folder):
        self.path = pathlib.Path(os.environ.get("SAUNTER", CHECKOUT / "build" / "saunter")).resolve()
        self.folder = folder
        self.processes = []

    def __call__(self, *arguments, status=0, timeout=120, **options):
        """Runs a command to its end and checks its exit status, unless `status` is None."""
        done = subprocess.run(self._command(arguments), timeout=timeout, **self._options(options))
        assert status is None or done.returncode == status, f"exit status {done.returncode}\n{done.stderr}"
        return done

    def start(self, *arguments, **options):
        """Starts a command, which is killed at the end of the test if it still runs."""
        self.processes.append(subprocess.Popen(self._command(arguments), **self._options(options)))
        return self.processes[-1]

    def _command(self, arguments):
        return [self.path, *map(str, arguments)]

    def _options(self, options):
        private = ("SAUNTER_", "CREDENTIALS_DIRECTORY", "NOTIFY_SOCKET", "WATCHDOG_", "JOURNAL_STREAM")
        env = {name: value for name, value in os.environ.items()
               if not name.startswith(private) and not name.lower().endswith("_proxy")}
        defaults = {"cwd": self.folder, "stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE,
                    "stderr": subprocess.PIPE, "encoding": "utf-8"}
        return {**defaults, **options, "env": {**env, **options.get("env", {})}}


class MockServer:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        assert self.url.startswith("http"), "the mock server did not start"

    def tally(self):
        """What the server has served, by its own count."""
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(self.url + "/_mock/tally", timeout=30) as reply:
            return json.load(reply)

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)


def toml_value(value):
    if isinstance(value, datetime.date):
        return value.isoformat()
    return json.dumps(value, default=str, ensure_ascii=False)


@pytest.fixture
def saunter(tmp_path):
    """saunter("run", config, status=0) gives the finished process; saunter.start(...) a running one."""
    program = Program(tmp_path)
    yield program
    for process in program.processes:
        if process.poll() is None:
            process.kill()
            process.communicate()


@pytest.fixture
def mock_server(saunter):
    """mock_server("twitter", "ba:1000", mutual=True, latency=5) serves that graph on a free port of loopback."""

    def start(api, graph, **options):
        arguments = ["mock", "--api", api, "--graph", graph, "--listen", options.pop("listen", "127.0.0.1:0")]
        for name, value in options.items():
            flag = "--" + name.replace("_", "-")
            if name in ("mutual", "gzip"):
                arguments += [flag] if value else []
            else:
                arguments.append(f"{flag}={toml_value(value) if isinstance(value, bool) else value}")
        return MockServer(saunter.start(*arguments, stderr=None))

    return start


@pytest.fixture
def write_config(tmp_path):
    """write_config(network={"api": "mock"}, budget={"steps": 9}) gives the path of crawl.toml, beside crawl.db.

    A [walk] section gets random_seed = 1 unless it names another.
    """

    def write(name="crawl", **keys):
        sections = {key: value for key, value in keys.items() if isinstance(value, dict)}
        if "walk" in sections:
            sections["walk"] = {**sections["walk"], "random_seed": sections["walk"].get("random_seed", 1)}
        lines = [f"{key} = {toml_value(value)}" for key, value in keys.items() if key not in sections]
        for section, values in sections.items():
            lines += [f"[{section}]"] + [f"{key} = {toml_value(value)}" for key, value in values.items()]
        path = tmp_path / f"{name}.toml"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def shared():
    """The folder of real graphs beside the checkout."""
    folder = CHECKOUT.parent / "shared"
    if not (folder / "graphs").is_dir():
        pytest.skip(f"{folder} with its real graphs is missing")
    return folder
