"""Every command, and the queries of the SQL cookbook."""

import csv
import re

from harness import CHECKOUT, config, measure, query, saunter, seeds, show, status


def timed(title, *arguments):
    usage = saunter(*arguments)
    show(title, f"{usage.wall:.2f}", f"{usage.megabytes:.0f}")


def label(sheet):
    with sheet.open(newline="", encoding="utf-8-sig") as file:
        heading, *rows = csv.reader(file)
    with sheet.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([[*heading, "bot"], *([*row, place % 2] for place, row in enumerate(rows))])


def on_database(folder, database):
    out = folder / "out"
    out.mkdir(exist_ok=True)
    show(f"At {status(database)['accounts']:,} accounts", "seconds", "MB")
    for name, *arguments in [
        ("status",), ("estimate", "followers"), ("estimate", "followers", "--by", "verified"), ("report",),
        ("report", "--html", out / "report.html"),
        ("export", "--format", "csv", "--table", "sample", "--out", out / "a.csv"),
        ("export", "--format", "graphml", "--out", out / "a.graphml"),
        ("snapshot", "--out", out / "copy.db"), ("refresh",),
    ]:
        words = [word for word in arguments[:3] if isinstance(word, str) and word not in ("--out", "--table")]
        timed(" ".join([name, *words]), name, database, *arguments)
        for written in out.iterdir():
            written.unlink()
    sheet = database.with_suffix(".csv")
    timed("draw", "draw", database, "--count", 1000, "--out", sheet)
    label(sheet)
    timed("import", "import", database, sheet)
    timed("forget", "forget", database, query(database, "SELECT account_id FROM labels LIMIT 1")[0][0])


def cookbook(database):
    for sql in re.findall(r"```sql\n(.*?)```", (CHECKOUT / "docs" / "sql.md").read_text(), re.DOTALL):
        show(" ".join(sql.split())[:34], f"{measure('sqlite3', '-readonly', database, sql).wall:.2f}")


def crawl_config(folder, name, accounts, requests):
    return config(folder, name, network={"api": "twitter"}, walk={"seeds": seeds(accounts), "random_seed": 1},
                  budget={"requests": requests}, mock={"graph": f"social:{accounts},seed=9", "long_ids": True})


def without_database(folder):
    show("Without a database", "seconds", "MB")
    timed("init", "init", "--api", "bluesky")
    timed("check --pilot 500", "check", crawl_config(folder, "pilot", 100_000, 20_000)[0], "--pilot", 500)
    timed("demo", "demo", "--out", folder / "demo")
    for accounts in (100_000, 10_000_000):
        timed(f"compare, {accounts:,} accounts", "compare", "--graph", f"social:{accounts},seed=9")
    timed("papers", "papers", "--out", folder / "papers")


def run(folder):
    for accounts, requests in [(20_000, 500), (2_000_000, 30_000)]:
        file, database = crawl_config(folder, f"crawl-{requests}", accounts, requests)
        saunter("run", file)
        on_database(folder, database)
        cookbook(database)
    without_database(folder)
