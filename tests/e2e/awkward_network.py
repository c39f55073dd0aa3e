"""A small network with ids above 2^53 and profile text that tries to be something else, and a crawl of it."""

import csv
import random

FIRST_ID = 1_250_000_000_000_000_001
ACCOUNTS = 900
TEXTS = ["=1+1", "@ann says", "NA", "<img src=http://127.0.0.1:9/x onerror=alert(1)>", 'a "b", c; d & e',
         "two\nlines", "日本語 🙂", "bell\x07", "]]> 'quoted'"]


def text_of(account_id):
    return TEXTS[(int(account_id) - FIRST_ID) % len(TEXTS)]


def write_graph(folder):
    folder.mkdir()
    numbers = random.Random(1)
    with open(folder / "edges.csv", "w") as edges:
        edges.write("source,target\n")
        for node in range(1, ACCOUNTS):
            for _ in range(4):
                other = int(node * numbers.random() ** 2)
                edges.write(f"{FIRST_ID + node},{FIRST_ID + other}\n")
                if numbers.random() < 0.4:
                    edges.write(f"{FIRST_ID + other},{FIRST_ID + node}\n")
    with open(folder / "nodes.csv", "w", newline="", encoding="utf-8") as nodes:
        rows = csv.writer(nodes)
        rows.writerow(["id", "label", "description"])
        rows.writerows([FIRST_ID + node, int(node % 4 == 0), text_of(FIRST_ID + node)] for node in range(ACCOUNTS))


def crawl(saunter, write_config, steps=150, **walk):
    """Starts or extends the crawl, and gives its database."""
    graph = saunter.folder / "graph"
    if not graph.exists():
        write_graph(graph)
    seeds = [str(FIRST_ID + 100 * place + 50) for place in range(8)]
    saunter("run", write_config(network={"api": "twitter", "fields": ["description"]},
                                walk={"seeds": seeds, "walkers": 8, **walk},
                                budget={"steps": steps}, mock={"graph": "graph"}))
    return saunter.folder / "crawl.db"


def read_csv(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def label_a_draw(saunter, database, count=200):
    """Draws, fills in `bot` and `kind` by a rule, imports them, and gives the sheet's rows."""
    saunter("draw", database, "--count", count, "--out", "sheet.csv")
    rows = read_csv(saunter.folder / "sheet.csv")
    for row in rows:
        row["bot"] = "yes" if int(row["account_id"]) % 3 == 0 else "no"
        row["kind"] = "news" if int(row["followers"]) > 3 else "person"
    with open(saunter.folder / "sheet.csv", "w", newline="", encoding="utf-8") as file:
        sheet = csv.DictWriter(file, list(rows[0]))
        sheet.writeheader()
        sheet.writerows(rows)
    saunter("import", database, "sheet.csv")
    return rows
