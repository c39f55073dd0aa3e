"""What the tests of crawls share."""

import contextlib
import json
import sqlite3
import time

TOKEN = {"SAUNTER_TOKEN": "tok3n-that-must-not-leak"}
SEEDS = ["101", "102", "103", "104"]


def query(database, sql):
    with contextlib.closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True, timeout=30)) as db:
        return db.execute(sql).fetchall()


def visits(config):
    return query(config.with_suffix(".db"), "SELECT step, walker, account_id, move FROM visits ORDER BY 1, 2")


def costs(config):
    row = query(config.with_suffix(".db"), "SELECT total(requests), total(records), total(money) FROM costs")[0]
    return {"requests": row[0], "records": row[1], "money": round(row[2], 6)}


def status(saunter, config):
    done = saunter("status", config.with_suffix(".db"), "--json", status=None)
    return {**json.loads(done.stdout or "{}"), "exit": done.returncode}


def estimate(saunter, *arguments):
    return json.loads(saunter("estimate", *arguments, "--json").stdout)


def wait_until(condition, patience=60):
    deadline = time.monotonic() + patience
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)
    return found
