"""Usage: write.py PROGRAM   Writes the dumps of a release's format with that release's program. Run it only once."""

import contextlib
import csv
import gzip
import json
import pathlib
import sqlite3
import subprocess
import sys
import tempfile

FOLDER = pathlib.Path(__file__).parent
SEEDS = ["101", "102", "103", "104"]
WALKS = ["auto", "beta-mhrw", "bfs", "mhrw", "nbrw", "reselect-mhrw", "srw", "uniform", "usde"]


def case(method, graph="ba:300", steps=12, api="twitter", seeds=SEEDS, **mock):
    return {"network": {"api": api}, "budget": {"steps": steps}, "mock": {"graph": graph, **mock},
            "walk": {"method": method, "seeds": seeds, "walkers": 4, "warmup": 3, "random_seed": 1}}


CASES = {
    **{method: case(method) for method in WALKS},
    "usde.long": case("usde", "ba:700,m=2", steps=200),  # long enough to have used the shelf
    "auto.long": case("auto", "social:3000,degree=4", steps=70),
    "auto.census": case("auto", "ba:120", steps=80),
    # Some accounts here prove dead ends only on trying.
    "auto.untidy": case("auto", "ba:1500,untidy=0.2", steps=50, api="weibo", seeds=[]),
    "auto.labelled": case("auto", "ba:600", steps=20),
    "auto.forgotten": case("auto", "ba:1500", steps=45),
}


def write_dump(program, name, folder):
    def saunter(*arguments):
        subprocess.run([program, *arguments], cwd=folder, check=True, capture_output=True)

    (folder / "crawl.toml").write_text("".join(
        f"[{section}]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items() if value != [])
        for section, keys in CASES[name].items()))
    saunter("run", "crawl.toml")
    with contextlib.closing(sqlite3.connect(folder / "crawl.db")) as db:
        if name.endswith(".labelled"):
            saunter("draw", "crawl.db", "--count", "60", "--out", "sheet.csv")
            drawn = csv.DictReader((folder / "sheet.csv").read_text(encoding="utf-8-sig").splitlines())
            labels = "".join(f"{row['account_id']},{int(row['account_id']) % 2}\n" for row in drawn)
            (folder / "labels.csv").write_text("account_id,odd\n" + labels)
            saunter("import", "crawl.db", "labels.csv")
        if name.endswith(".forgotten"):
            visited = db.execute("SELECT account_id FROM visits WHERE step IN (2, 20) AND walker = 1").fetchall()
            saunter("forget", "crawl.db", *(row[0] for row in visited))
        application, version = (db.execute(f"PRAGMA {pragma}").fetchone()[0]
                                for pragma in ("application_id", "user_version"))
    dump = subprocess.run(["sqlite3", folder / "crawl.db", ".dump"], check=True, capture_output=True).stdout
    heading = f"PRAGMA application_id = {application}; PRAGMA user_version = {version};\n".encode()
    with open(FOLDER / f"{version}-{name}.sql.gz", "xb") as out:
        out.write(gzip.compress(heading + dump, mtime=0))


if __name__ == "__main__":
    for name in CASES:
        with tempfile.TemporaryDirectory() as folder:
            write_dump(pathlib.Path(sys.argv[1]).resolve(), name, pathlib.Path(folder))
