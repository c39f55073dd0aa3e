"""CPU for each page of 100 accounts, beside Python; and steps a second in `compare`, beside igraph."""

import json
import pathlib
import random
import sys
import time

from harness import config, measure, mock, query, saunter, seeds, show

PEER = pathlib.Path(__file__).with_name("python_crawler.py")


def pages(folder):
    # Its lists hold about 67 or 134 accounts, and a crawl of this size has not seen most of them before.
    with mock("twitter", "barbell:600000,degree=67", "--quota=off", "--long-ids=true", "--padded=true") as url:
        file, database = config(folder, "pages", network={"api": "twitter", "url": url},
                                walk={"seeds": seeds(600_000), "random_seed": 1}, budget={"requests": 4000})
        whole = saunter("run", file)
        weighing = saunter("refresh", database)
        hundreds = query(database, "SELECT sum(records) FROM costs")[0][0] / 100
        lists = folder / "lists.json"
        lists.write_text(json.dumps(query(database, """
            SELECT id, iif(direction, 'following', 'followers') FROM list JOIN account ON key = account
            WHERE length > 0""")))
        storing = float(measure(sys.executable, PEER, url, lists, folder / "peer.db").output)
        parsing = float(measure(sys.executable, PEER, url, lists).output)
    show("CPU for 100 accounts", "µs")
    for name, seconds in [("saunter, crawling", whole.cpu - weighing.cpu),
                          ("saunter, with the final weighing", whole.cpu),
                          ("aiohttp and sqlite3", storing), ("aiohttp, parsing only", parsing)]:
        show(name, f"{1e6 * seconds / hundreds:.0f}")


def steps(folder):
    import igraph

    show("Million steps a second", "walking", "with estimates", "igraph")
    for accounts in (30_000, 1_000_000):
        random.seed(1)
        graph = igraph.Graph.Barabasi(accounts, 8)
        edges = folder / "edges.txt"
        graph.write_edgelist(str(edges))
        began = time.process_time()
        graph.random_walk(0, 5_000_000)
        theirs = 5 / (time.process_time() - began)

        def rate(*options):
            return 40 / (seconds(42, options) - seconds(2, options))

        def seconds(runs, options):
            return saunter("compare", "--graph", edges, "--mutual", "--methods", "mhrw", "--walkers", 8, "--steps",
                           125_000, "--runs", runs, "--threads", 1, *options).cpu

        show(f"{accounts:,} accounts", f"{rate('--no-estimates'):.1f}", f"{rate():.1f}", f"{theirs:.1f}")
