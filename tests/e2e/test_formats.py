"""A database of every released format opens whole, and its crawl goes on. Never edit the files in formats/."""

import contextlib
import gzip
import pathlib
import sqlite3

import pytest

from crawls import SEEDS, costs, query, visits

DUMPS = sorted((pathlib.Path(__file__).parent / "formats").glob("*.sql.gz"))
assert DUMPS

every_dump = pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)


def config_of(write_config, dump, name="crawl", steps=0):
    """A dump is named FORMAT-METHOD, or FORMAT-METHOD.long if it is of a crawl long enough to have used the shelf."""
    method = dump.name.split(".")[0].split("-", 1)[1]
    return write_config(name, network={"api": "twitter"},
                        walk={"method": method, "seeds": SEEDS, "walkers": 4, "warmup": 3},
                        budget={"steps": steps}, mock={"graph": "ba:700,m=2" if ".long" in dump.name else "ba:300"})


def restore(dump, database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript(gzip.decompress(dump.read_bytes()).decode())
    return database


@every_dump
def test_a_released_database_goes_on(saunter, write_config, tmp_path, dump):
    database = restore(dump, tmp_path / "crawl.db")
    steps = query(database, "SELECT 2 * max(step) FROM visits")[0][0]
    config = config_of(write_config, dump, steps=steps)
    old_visits, old_costs, old_edges = visits(config), costs(config), query(database, "SELECT * FROM edges")
    assert len(old_visits) >= 4 * 13
    saunter("run", config)
    assert visits(config)[:len(old_visits)] == old_visits and len(visits(config)) == 4 * (steps + 1)
    assert costs(config)["requests"] >= old_costs["requests"]
    assert set(query(database, "SELECT * FROM edges")) >= set(old_edges)
    assert query(database, "SELECT round(sum(weight), 9) FROM sample") == [(1,)]

    # The plan of the other walks depends on the budget that they began with.
    if "usde" in dump.name:
        unbroken = config_of(write_config, dump, "unbroken", steps)
        saunter("run", unbroken)
        assert visits(config) == visits(unbroken)


@every_dump
def test_only_a_crawl_changes_the_format(saunter, tmp_path, dump):
    database = restore(dump, tmp_path / "crawl.db")
    weights = "SELECT account_id, round(weight, 12) FROM sample"
    before = query(database, weights)
    saunter("refresh", database)
    saunter("report", database)
    saunter("estimate", database, "followers")
    assert query(database, weights) == before
    assert query(database, "PRAGMA user_version") == [(int(dump.name.split("-")[0]),)]
