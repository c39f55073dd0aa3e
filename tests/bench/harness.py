"""Runs and measures programs for the benchmarks."""

import collections
import contextlib
import json
import os
import pathlib
import sqlite3
import subprocess
import tempfile
import time

CHECKOUT = pathlib.Path(__file__).resolve().parents[2]
SAUNTER = str(pathlib.Path(os.environ.get("SAUNTER", CHECKOUT / "build" / "saunter")).resolve())
ENVIRONMENT = {**os.environ, "SAUNTER_TOKEN": "bench", "no_proxy": "*"}

Usage = collections.namedtuple("Usage", "wall cpu megabytes output log")


def measure(*command):
    """Runs a command to its end. CPU time and peak memory include the processes that it starts."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log, \
            tempfile.NamedTemporaryFile("r") as peak:
        began = time.perf_counter()
        # A child of this process would start with our own peak memory.
        process = subprocess.Popen(["/usr/bin/time", "-f%M", "-o", peak.name, *map(str, command)], stdout=output,
                                   stderr=log, env=ENVIRONMENT)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        output.seek(0), log.seek(0)
        if process.returncode != 0:
            raise RuntimeError(f"{command} failed:\n{log.read()}")
        return Usage(wall, usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024, output.read(1 << 20), log.read())


def saunter(*arguments):
    return measure(SAUNTER, *arguments)


def start(*arguments):
    return subprocess.Popen([SAUNTER, *map(str, arguments)], env=ENVIRONMENT, stdout=subprocess.PIPE,
                            stderr=subprocess.PIPE, text=True)


def own_usage(process):
    """CPU seconds and peak megabytes of a running process, without those that it starts."""
    folder = pathlib.Path(f"/proc/{process.pid}")
    peak = next(line for line in (folder / "status").read_text().splitlines() if line.startswith("VmHWM"))
    return int((folder / "schedstat").read_text().split()[0]) / 1e9, int(peak.split()[1]) / 1024


@contextlib.contextmanager
def mock(api, graph, *options):
    """Gives the process of a mock server, with its `url`."""
    server = start("mock", "--api", api, "--graph", graph, "--listen", "127.0.0.1:0", *options)
    try:
        server.url = server.stdout.readline().strip()
        assert server.url, server.stderr.read()
        yield server
    finally:
        server.kill()
        server.communicate()


def config(folder, name, **sections):
    """Writes NAME.toml, and gives its path and that of its database."""
    path = folder / f"{name}.toml"
    path.write_text("".join(f"[{section}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
                            for section, keys in sections.items()))
    return path, path.with_suffix(".db")


def seeds(accounts, ending=""):
    return [f"@u{accounts * place // 9}{ending}" for place in range(1, 9)]


def query(database, sql):
    with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=600)) as db:
        return db.execute(sql).fetchall()


def status(database):
    done = subprocess.run([SAUNTER, "status", database, "--json"], capture_output=True)
    return json.loads(done.stdout or "{}")


def show(*cells):
    print("  ".join(f"{cell:<34}" if place == 0 else f"{cell:>14}" for place, cell in enumerate(cells)), flush=True)
