"""A database of every released format opens whole, and its crawl goes on. Never edit the dumps in formats/."""

import contextlib
import gzip
import pathlib
import sqlite3

import pytest

from crawls import costs, estimate, query, visits
from formats.write import CASES

DUMPS = sorted((pathlib.Path(__file__).parent / "formats").glob("*.sql.gz"))
assert DUMPS

every_dump = pytest.mark.parametrize("dump", DUMPS, ids=lambda dump: dump.name)


def case_of(dump):
    return dump.name.removesuffix(".sql.gz").split("-", 1)[1]


def config_of(write_config, dump, name="crawl", **budget):
    sections = CASES[case_of(dump)]
    walk = {key: value for key, value in sections["walk"].items() if value != []}
    return write_config(name, **{**sections, "walk": walk, "budget": budget or sections["budget"]})


def restore(dump, database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript(gzip.decompress(dump.read_bytes()).decode())
    return database


def stored_rows(database):
    return {table: set(query(database, f"SELECT * FROM {table}"))
            for table in ("accounts", "edges", "visits", "labels")}


def assert_sound(saunter, database, released):
    """Estimators may improve, so an estimate need only lie within the interval that the release gave."""
    low, high = released
    assert query(database, "SELECT round(sum(weight), 9) FROM sample") == [(1,)]
    assert low - 1e-9 <= estimate(saunter, database, "followers")["value"] <= high + 1e-9


def released_interval(database):
    return query(database, "SELECT low, high FROM estimates WHERE statistic = 'mean_followers'")[0]


@every_dump
def test_a_released_database_goes_on(saunter, write_config, tmp_path, dump):
    database = restore(dump, tmp_path / "crawl.db")
    config = config_of(write_config, dump)
    old_rows, old_costs, interval = stored_rows(database), costs(config), released_interval(database)
    saunter("run", config)
    saunter("refresh", database)
    assert stored_rows(database) == old_rows and costs(config) == old_costs
    assert_sound(saunter, database, interval)

    steps = 2 * CASES[case_of(dump)]["budget"]["steps"]
    config = config_of(write_config, dump, steps=steps)
    saunter("run", config)
    assert len(visits(config)) == 4 * (steps + 1)
    for table in ("edges", "visits", "labels"):
        assert stored_rows(database)[table] >= old_rows[table]
    assert query(database, "SELECT round(sum(weight), 9) FROM sample") == [(1,)]

    # The plan of the other walks depends on the budget that they began with.
    if "usde" in dump.name:
        unbroken = config_of(write_config, dump, "unbroken", steps=steps)
        saunter("run", unbroken)
        assert visits(config) == visits(unbroken)


@every_dump
def test_reading_and_weighing_leave_the_format(saunter, tmp_path, dump):
    database = restore(dump, tmp_path / "crawl.db")
    interval = released_interval(database)
    saunter("refresh", database)
    saunter("report", database, "--html", tmp_path / "report.html")
    assert_sound(saunter, database, interval)
    assert query(database, "PRAGMA user_version") == [(int(dump.name.split("-")[0]),)]


def restored(name, tmp_path):
    return restore(DUMPS[0].parent / f"{name}.sql.gz", tmp_path / "crawl.db")


@pytest.mark.parametrize("name, tours", [
    ("2-auto.long", (22, 6796.80088839, 21, 531.316145654, 0)),
    ("2-auto.untidy", (19, 6846.458001, 34, 424.612824757, 3.04369925803)),
])
def test_the_tours_of_format_2_are_those_of_its_release_however_the_walk_is_tuned(saunter, tmp_path, name, tours):
    database = restored(name, tmp_path)
    saunter("refresh", database)
    weights = query(database, "SELECT account_id, weight FROM sample")
    saunter("forget", database)
    assert query(database, "PRAGMA user_version") != [(2,)]
    assert query(database, "SELECT account_id, weight FROM sample") == weights
    found = query(database, """SELECT * FROM (SELECT count(*), total(gates) FROM chart),
        (SELECT total(left_by_gate), total(width), total(refused_width) FROM tour_step)""")[0]
    assert found == pytest.approx(tours, rel=1e-9)


def test_charts_are_recovered_although_format_2_has_erased_visited_accounts(saunter, tmp_path):
    database = restored("2-auto.forgotten", tmp_path)
    saunter("forget", database)
    # The figures are those of the same crawl, with nobody forgotten.
    charts = query(database, "SELECT count(*), sum(round), sum(json_array_length(added)), sum(gates) FROM chart")[0]
    assert charts[:3] == (18, 374, 987) and charts[3] == pytest.approx(7246.56, rel=0.001)
