"""CPU for each page of 100 accounts, beside Python."""

import json
import pathlib
import sys

from harness import config, measure, mock, own_usage, query, saunter, seeds, show

PEER = pathlib.Path(__file__).with_name("python_crawler.py")


def pages(folder):
    # Its lists hold about 67 or 134 accounts, and a crawl of this size has not seen most of them before.
    with mock("twitter", "barbell:600000,degree=67", "--quota=off", "--long-ids=true", "--padded=true") as server:
        url, idle = server.url, own_usage(server)[0]
        file, database = config(folder, "pages", network={"api": "twitter", "url": url},
                                walk={"seeds": seeds(600_000), "random_seed": 1}, budget={"requests": 4000})
        whole = saunter("run", file)
        serving = own_usage(server)[0] - idle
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
                          ("aiohttp and sqlite3", storing), ("aiohttp, parsing only", parsing),
                          ("the mock server", serving)]:
        show(name, f"{1e6 * seconds / hundreds:.0f}")
