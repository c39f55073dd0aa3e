"""Users' files, requests about people, and the database's own files, as an unlucky user meets them."""

import contextlib
import os
import re
import resource
import shutil
import signal
import sqlite3

import pytest

from awkward_network import read_csv
from crawls import SEEDS, costs, estimate, query, status, wait_until
from test_formats import restored, stored_rows

KILLS = int(os.environ.get("SAUNTER_KILLS", 4))
TICKETS = "ID,Date,Handle\n1,2026-05-01,@u50\n2,2026-05-02,@u77\n4,2026-05-03,@u78\n"


@pytest.fixture
def config_with(write_config):
    def write(steps=100, **walk):
        return write_config(network={"api": "twitter"}, walk={"seeds": SEEDS, "walkers": 4, "method": "mhrw", **walk},
                            budget={"steps": steps}, mock={"graph": "ba:200"})

    return write


@pytest.fixture
def database(saunter, config_with):
    saunter("run", config_with())
    return saunter.folder / "crawl.db"


@pytest.fixture
def slow_crawl(mock_server, write_config):
    server = mock_server("mock", "ba:3000", latency=10, quota="off")
    return write_config(network={"api": "mock", "url": server.url}, walk={"seeds": SEEDS, "method": "mhrw"},
                        budget={"steps": 100_000})


def ids_in(database):
    return {row[0] for row in query(database, "SELECT account_id FROM accounts")}


def costs_so_far(config):
    with contextlib.suppress(sqlite3.OperationalError):
        return costs(config)["requests"]
    return 0


def bytes_in(folder):
    return b"".join(file.read_bytes() for file in folder.glob("crawl.db*"))


def killed_at(size):
    """The kernel kills the program at its first write past that place in any file."""
    def limit():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return {"preexec_fn": limit, "status": None}


def write_sheet(saunter, database, label):
    saunter("draw", database, "--count", 100, "--out", "drawn.csv")
    rows = [f"{row['account_id']},{label(place)}" for place, row in enumerate(read_csv(saunter.folder / "drawn.csv"))]
    (saunter.folder / "sheet.csv").write_text("\n".join(["account_id,bot", *rows]))


def test_ticket_numbers_erase_nobody_and_erasure_names_whom_it_erased(saunter, config_with, database):
    before = ids_in(database)
    requests = saunter.folder / "requests.csv"
    requests.write_text(TICKETS)
    for command in (["forget", database, "--file", requests], ["run", config_with(exclude_file=requests)]):
        assert len(re.findall(r"requests.csv:\d: the columns name different", saunter(*command, status=2).stderr)) == 3
        assert ids_in(database) == before
    requests.write_text(TICKETS.replace("ID", "Ticket") + "5,,@stranger\n6,,no handle\n")
    done = saunter("forget", database, "--file", requests, status=2)
    assert "erased: 3\n  50 @u50\n  77 @u77\n  78 @u78\n" in done.stdout
    assert "requests.csv:5" in done.stderr and "requests.csv:6" in done.stderr
    assert before - ids_in(database) == {"50", "77", "78"}


def test_a_forgotten_seed_can_leave_the_config(saunter, config_with, database):
    saunter("forget", database, SEEDS[0])
    for command in ("check", "run"):
        saunter(command, config_with(steps=110, seeds=SEEDS[1:]))
    assert query(database, "SELECT max(step) FROM visits") == [(110,)]


def test_one_rounded_id_is_named(saunter, config_with, database):
    (saunter.folder / "out.txt").write_text("7\n1253456789012340000\n")
    assert "out.txt:2" in saunter("run", config_with(exclude_file="out.txt"), status=2).stderr
    assert "rounded" in saunter("forget", database, "1253456789012340000", status=2).stderr
    saunter("run", config_with(exclude=["'1253456789012340000"]))


def test_excluding_a_stored_account_leaves_no_trace(saunter, config_with, database):
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript("""PRAGMA secure_delete = OFF; CREATE TABLE moved AS
            SELECT printf('%.900c', 'x') || ' once-u77 ' FROM account; DROP TABLE moved""")
    assert b"once-u77" in bytes_in(saunter.folder)
    saunter("run", config_with(exclude=["@u77"]))
    assert b"u77" not in bytes_in(saunter.folder)


def test_a_reload_takes_a_new_exclusion(saunter, slow_crawl):
    database = slow_crawl.with_suffix(".db")
    daemon = saunter.start("run", slow_crawl)
    wait_until(lambda: costs_so_far(slow_crawl) > 20)
    assert "101" in ids_in(database)
    slow_crawl.write_text(slow_crawl.read_text().replace("[walk]", '[walk]\nexclude = ["@u101"]'))
    daemon.send_signal(signal.SIGHUP)
    wait_until(lambda: "101" not in ids_in(database), patience=10)
    assert daemon.poll() is None


def test_status_shows_another_programs_lock_and_the_log(saunter, slow_crawl):
    saunter.start("run", slow_crawl)
    wait_until(lambda: costs_so_far(slow_crawl) > 5)
    with contextlib.closing(sqlite3.connect(slow_crawl.with_suffix(".db"), timeout=30)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        seen = wait_until(lambda: (found := status(saunter, slow_crawl))["state"] == "waiting" and found, patience=10)
        assert "another program" in seen["reason"]
        assert seen["wal_bytes"] == (saunter.folder / "crawl.db-wal").stat().st_size > 0
    wait_until(lambda: status(saunter, slow_crawl)["state"] == "working")


def test_a_crawl_does_not_take_its_own_refresh_for_another_program(saunter, slow_crawl):
    database = slow_crawl.with_suffix(".db")
    saunter("run", slow_crawl, "--set", "budget.steps=2")
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.execute("""CREATE TRIGGER slow BEFORE INSERT ON weighing BEGIN SELECT count(*) FROM (
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n LIMIT 1000000) SELECT i FROM n);
            INSERT INTO meta VALUES ('weighed slowly', 1); END""")
    # With a listener, the first refresh begins at once.
    daemon = saunter.start("run", slow_crawl, "--set", "monitor.listen=127.0.0.1:0")
    wait_until(lambda: query(database, "SELECT 1 FROM meta WHERE name = 'weighed slowly'"))
    daemon.kill()
    assert "another program" not in daemon.communicate()[1]


def test_a_report_does_not_overwrite_the_config(saunter, database):
    config = database.with_suffix(".toml")
    text = config.read_text()
    saunter("report", database, "--html", config, status=2)
    saunter("compare", "--graph", "ba:50", "--runs", 1, "--csv", config, status=2)
    assert config.read_text() == text


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_output_leaves_nothing(saunter, database, stop):
    with contextlib.closing(sqlite3.connect(database)) as browser:
        browser.execute("BEGIN IMMEDIATE")
        waiting = saunter.start("draw", database, "--out", "new.csv", start_new_session=True,
                                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_until(lambda: list(saunter.folder.glob("new.*")))
        os.killpg(waiting.pid, stop)
        waiting.communicate()
    assert waiting.returncode == -stop and not list(saunter.folder.glob("new.*"))
    for command in ("snapshot", "export"):
        assert saunter(command, database, "--out", "new.csv", **killed_at(9000)).returncode == -signal.SIGXFSZ
        assert not list(saunter.folder.glob("new.*"))


def test_ticks_among_blanks_need_a_word_on_the_blanks(saunter, database):
    write_sheet(saunter, database, lambda place: "" if place % 5 else "yes")
    assert "20 labels, all the same, and 80 blanks" in saunter("import", database, "sheet.csv", status=2).stderr
    saunter("import", database, "sheet.csv", "--blank", "bot=no")
    assert estimate(saunter, database, "bot")["value"] == pytest.approx(0.2, abs=0.1)


def test_fields_have_their_own_types(saunter, write_config):
    saunter("run", write_config(network={"api": "mastodon", "fields": ["bot", "discoverable", "name"]},
                                walk={"seeds": SEEDS}, budget={"steps": 30}, mock={"graph": "social:300"}))
    assert query(saunter.folder / "crawl.db", "SELECT DISTINCT typeof(bot), typeof(name) FROM sample") == [
        ("integer", "text")]
    for expression in ("discoverable", "bot = 0", "discoverable = '1'"):
        assert estimate(saunter, "crawl.db", expression)["value"] == pytest.approx(1)


def test_a_file_that_is_moved_without_its_log_spends_nothing(saunter, slow_crawl):
    daemon = saunter.start("run", slow_crawl)
    wait_until(lambda: costs_so_far(slow_crawl) > 20)
    daemon.kill()
    daemon.wait()
    spent = costs(slow_crawl)
    shutil.move(saunter.folder / "crawl.db", saunter.folder / "moved.db")
    brief = ["--set", "budget.steps=1"]
    assert "moved.db-wal" in saunter("run", slow_crawl, "--set", "database=moved.db", *brief, status=2).stderr
    assert "crawl.db-wal" in saunter("run", slow_crawl, *brief, status=2).stderr
    shutil.move(saunter.folder / "crawl.db-wal", saunter.folder / "moved.db-wal")
    assert costs(saunter.folder / "moved.toml") == spent
    saunter("run", slow_crawl, "--set", "database=moved.db", *brief)


def test_a_snapshot_saves_a_file_whose_log_is_lost(saunter, database):
    rows = stored_rows(database)
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.executescript("PRAGMA journal_mode = WAL; INSERT INTO meta VALUES ('needs_log', 1)")
    saunter("report", database, status=2)
    assert "lower its budget" in saunter("snapshot", database, "--out", "saved.db").stderr
    saunter("run", database.with_suffix(".toml"), "--set", "database=saved.db")
    assert stored_rows(saunter.folder / "saved.db") == rows


def test_a_damaged_database_is_called_so(saunter, database):
    os.truncate(database, database.stat().st_size // 2)
    assert re.search("crawl.db is damaged.*snapshot", saunter("report", database, status=1).stderr)


def places_to_kill(database):
    """The last is far enough for the command to finish."""
    size = database.stat().st_size
    return [4096 + size * kill // KILLS for kill in range(KILLS + 1)] + [100 * size]


def test_a_killed_import_stores_all_or_nothing(saunter, database):
    write_sheet(saunter, database, lambda place: f"{place} {'long ' * 300}")
    for place in places_to_kill(database):
        finished = saunter("import", database, "sheet.csv", **killed_at(place)).returncode == 0
        saunter("estimate", database, "followers")
        assert query(database, "SELECT count(*) FROM labels") == [(100 * finished,)]
    assert finished and query(database, "PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_forget_that_is_killed_as_it_migrates_or_erases_is_finished_by_the_next(saunter, journal):
    database = restored("2-auto.labelled", saunter.folder)
    with contextlib.closing(sqlite3.connect(database)) as db:
        db.execute(f"PRAGMA journal_mode = {journal}")
        [(leaver,)] = db.execute("SELECT account_id FROM labels LIMIT 1")
        db.execute("UPDATE account SET handle = 'the_leaver' WHERE id = ?", [leaver])
        db.commit()
    released, before = database.read_bytes(), stored_rows(database)
    saunter("forget", database, "@the_leaver")
    after = stored_rows(database)
    for place in places_to_kill(database)[:-1]:
        for file in saunter.folder.glob("crawl.db*"):
            file.unlink()
        database.write_bytes(released)
        saunter("forget", database, "@the_leaver", **killed_at(place))
        saunter("status", database)
        assert stored_rows(database) in (before, after)
        saunter("forget", database, "@the_leaver", status=None)
        assert stored_rows(database) == after and b"the_leaver" not in bytes_in(saunter.folder)
        assert query(database, "SELECT round(sum(weight), 9) FROM sample") == [(1,)]
