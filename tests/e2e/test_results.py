"""The commands that read a crawl's database, and the SQL in the docs."""

import csv
import json
import os
import re
import subprocess
import time

import pytest

from awkward_network import FIRST_ID, crawl, label_a_draw, read_csv
from crawls import estimate, query


@pytest.fixture
def database(saunter, write_config):
    return crawl(saunter, write_config)


def test_estimates_are_near_the_truth(saunter, database):
    share = estimate(saunter, database, "verified")
    assert list(share)[:5] == ["value", "low", "high", "ess", "verdict"]
    assert share["low"] < share["value"] < share["high"]
    assert share["value"] == pytest.approx(0.25, abs=0.04)
    groups = estimate(saunter, database, "followers", "--by", "verified", "--quantile", "0.5", "--quantile", "0.9")
    assert [(row["group"], row["quantile"]) for row in groups] == [(0, 0.5), (0, 0.9), (1, 0.5), (1, 0.9)]
    assert groups[2]["share"]["value"] == pytest.approx(share["value"])
    assert "\x07" not in saunter("estimate", database, "1", "--by", "description").stdout


def test_the_cookbook_runs_in_stock_sqlite(saunter, database, checkout):
    label_a_draw(saunter, database)
    recipes = re.findall(r"```sql\n(.*?)```", (checkout / "docs" / "sql.md").read_text(), re.DOTALL)
    assert len(recipes) >= 10
    answers = {}
    for recipe in recipes:
        output = subprocess.run(["sqlite3", "-readonly", "-bail", "-json", database], input=recipe, check=True,
                                stdout=subprocess.PIPE, encoding="utf-8").stdout
        first_row = json.loads(output)[0]
        assert None not in first_row.values(), recipe
        answers.update(first_row)
    ours = estimate(saunter, database, "followers")
    assert answers["mean_followers"] == pytest.approx(ours["value"], rel=1e-9)
    assert answers["median_followers"] == estimate(saunter, database, "followers", "--quantile", "0.5")["value"]
    assert 1.96 < (ours["high"] - ours["value"]) / answers["variance"] ** 0.5 < 2.4
    assert answers["share_of_bots"] == pytest.approx(estimate(saunter, database, "bot")["value"])


def test_a_spreadsheets_sheet_gives_the_same_labels(saunter, database):
    rows = label_a_draw(saunter, database)
    clean = estimate(saunter, database, "bot", "--by", "kind")
    assert rows[0]["link"] == "https://x.com/i/user/" + rows[0]["account_id"]
    with open(saunter.folder / "saved.csv", "w", newline="", encoding="utf-8-sig") as file:
        sheet = csv.writer(file, delimiter=";", lineterminator="\r\n")
        sheet.writerows([["Coding, round 2", "", "", ""], [], ["Account ID", "Handle", "Is bot?", "Sort"]])
        for row in reversed(rows):
            sheet.writerows([["1,25E+18", row["handle"], row["bot"].upper() + " ", row["kind"]], ["", "", "", ""]])
    saunter("import", database, "saved.csv")
    assert estimate(saunter, database, "is_bot", "--by", "sort") == clean

    (saunter.folder / "spoilt.csv").write_text("account_id,bot\n1.25E+18,1\n")
    assert re.search("spoilt.csv:2.*spreadsheet", saunter("import", database, "spoilt.csv", status=2).stderr)
    assert "may hold labels" in saunter("draw", database, "--out", "sheet.csv", status=2).stderr


def test_no_output_overwrites_a_database(saunter, database):
    saunter("snapshot", database, "--out", "other.db")
    os.symlink(database, saunter.folder / "link")
    os.link(database, saunter.folder / "twin")
    before = database.read_bytes()
    for command in (["report", "--html"], ["export", "--table", "sample", "--out"], ["export", "--out"],
                    ["export", "--format", "graphml", "--out"], ["draw", "--out"], ["snapshot", "--out"]):
        for target in ("crawl.db", "link", "twin", "crawl.db-wal", "other.db"):
            saunter(command[0], database, *command[1:], target, status=2)
    saunter("snapshot", database, "--out", "twin", "--replace", status=2)
    saunter("snapshot", "other.db", "--out", database, "--replace", status=2)
    assert database.read_bytes() == before
    saunter("snapshot", database, "--out", "other.db", "--replace")


def test_a_snapshot_with_labels_of_its_own_is_not_replaced(saunter, database):
    saunter("snapshot", database, "--out", "copy.db")
    label_a_draw(saunter, "copy.db")
    assert "holds labels" in saunter("snapshot", database, "--out", "copy.db", "--replace", status=2).stderr
    assert query(saunter.folder / "copy.db", "SELECT count(bot) FROM labels") == [(200,)]


def test_an_account_that_is_excluded_later_loses_its_labels(saunter, write_config, database):
    excluded = label_a_draw(saunter, database)[0]["account_id"]
    crawl(saunter, write_config, steps=160, exclude=[excluded])
    assert query(database, "SELECT count(*), round(sum(weight), 9) FROM labels") == [(199, 1)]
    assert query(database, "SELECT count(DISTINCT account) FROM label") == [(199,)]
    saunter("export", database, "--out", "files", "--pseudonyms")
    saunter("import", database, "sheet.csv")
    assert estimate(saunter, database, "bot")["accounts"] == 199


def test_pseudonyms_name_nobody_and_still_join(saunter, database):
    label_a_draw(saunter, database)
    saunter("export", database, "--out", "files", "--pseudonyms")
    saunter("export", database, "--format", "graphml", "--out", "files", "--pseudonyms")
    files = saunter.folder / "files"
    for file in files.iterdir():
        assert not re.search(r"(?<![.\d])125000000000000\d{4}|onerror|ann says", file.read_text()), file.name
    nodes = {row["account_id"] for row in read_csv(files / "subgraph_nodes.csv")}
    assert len(nodes) == query(database, "SELECT count(*) FROM subgraph_nodes")[0][0]
    assert nodes == {row["account_id"] for row in read_csv(files / "visits.csv")}
    assert nodes == {end for row in read_csv(files / "subgraph_edges.csv") for end in row.values()}

    (saunter.folder / "key").write_text("a secret of more than twenty characters\n")
    saunter("export", database, "--table", "subgraph_nodes", "--out", "keyed.csv", "--key-file", "key")
    assert not nodes & {row["account_id"] for row in read_csv(saunter.folder / "keyed.csv")}


@pytest.mark.parametrize("method", ["auto", "mhrw", "usde"])
def test_forgotten_accounts_stay_forgotten(saunter, write_config, method):
    database = crawl(saunter, write_config, steps=20, method=method)
    [(underfoot,)] = query(database, "SELECT account_id FROM visits WHERE step = 20 AND walker = 0")
    known = {row[0] for row in query(database, "SELECT account_id FROM accounts")}
    unseen = next(str(number) for number in range(FIRST_ID, FIRST_ID + 900) if str(number) not in known)
    seed = str(FIRST_ID + 50)
    saunter("forget", database, underfoot, "https://x.com/i/user/" + unseen, seed)
    assert query(database, "SELECT account_id FROM visits WHERE step = 20 AND walker = 0")[0][0].startswith("anon")

    crawl(saunter, write_config, steps=400, method=method)
    assert query(database, "SELECT max(step) FROM visits") == [(400,)]
    assert query(database, "SELECT sum(weight) FROM sample")[0][0] == pytest.approx(1)
    stored = b"".join(file.read_bytes() for file in saunter.folder.glob("crawl.db*"))
    assert not [name for name in (underfoot, unseen, seed) if name.encode() in stored]
    assert "Erased on request" in saunter("report", database).stdout


def test_a_running_crawl_can_be_read_and_copied(saunter, write_config, mock_server):
    server = mock_server("mock", "ba:20000", mutual=True, latency=5)
    daemon = saunter.start("run", write_config(network={"api": "mock", "url": server.url}, budget={"steps": 1_000_000},
                                               walk={"method": "mhrw", "random_seed": 1}))
    deadline = time.monotonic() + 60
    while not re.search(r"has [\d,]{3,} accounts", saunter("refresh", "crawl.db", status=None).stdout):
        assert time.monotonic() < deadline and daemon.poll() is None
        time.sleep(0.2)
    assert "The crawl is running" in saunter("report", "crawl.db").stdout.replace("\n", " ")
    assert estimate(saunter, "crawl.db", "followers")["value"] >= 3
    assert "stop it first" in saunter("forget", "crawl.db", "7", status=2).stderr
    shelf = saunter.folder / "shelf"
    shelf.mkdir()
    copy = shelf / "copy.db"
    saunter("snapshot", "crawl.db", "--out", copy)
    assert daemon.poll() is None

    assert query(copy, "PRAGMA integrity_check") == [("ok",)]
    copy.chmod(0o444)
    shelf.chmod(0o555)
    before = copy.read_bytes()
    assert "cover the whole walk" in saunter("estimate", copy, "followers").stdout
    saunter("report", copy, "--html", "report.html")
    saunter("export", copy, "--out", "files")
    assert list(shelf.iterdir()) == [copy] and copy.read_bytes() == before
    shelf.chmod(0o755)
