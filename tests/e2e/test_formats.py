"""A database of every released format opens whole, and its crawl goes on. Never edit the files in formats/."""

import contextlib
import gzip
import pathlib
import sqlite3

import pytest

from crawls import SEEDS, costs, query, visits

DUMPS = sorted((pathlib.Path(__file__).parent / "formats").glob("*.sql.gz"))
assert DUMPS


@pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)
def test_a_released_database_goes_on(saunter, write_config, dump):
    method = dump.name.removesuffix(".sql.gz").split("-", 1)[1]
    config = write_config(network={"api": "twitter"},
                          walk={"method": method, "seeds": SEEDS, "walkers": 4, "warmup": 3},
                          budget={"steps": 20}, mock={"graph": "ba:300"})
    database = config.with_suffix(".db")
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript(gzip.decompress(dump.read_bytes()).decode())
    old_visits, old_costs, old_edges = visits(config), costs(config), query(database, "SELECT * FROM edges")
    assert len(old_visits) == 4 * 13
    saunter("run", config)
    assert visits(config)[:4 * 13] == old_visits and len(visits(config)) == 4 * 21
    assert costs(config)["requests"] >= old_costs["requests"]
    assert set(query(database, "SELECT * FROM edges")) >= set(old_edges)
    assert query(database, "SELECT round(sum(weight), 9) FROM sample") == [(1,)]
