"""Time to finish at 200 ms latency, against the least that the quota allows; and CPU while waiting."""

import math
import time

from harness import config, mock, own_usage, query, saunter, seeds, show, start, status

WALKS = ["balanced", "mhrw", "beta-mhrw", "reselect-mhrw", "usde", "srw", "nbrw", "bfs", "uniform", "survey"]
ACCOUNTS = 500_000


def least_seconds(database, api):
    """With full pages and batches, and each window's requests sent at its start."""
    page, batch = (1000, 100) if api == "twitter" else (100, 25)
    pages = query(database, f"SELECT total((length + {page - 1}) / {page}) FROM list GROUP BY direction")
    pages = [count for count, in pages]
    profiles = query(database, "SELECT total(queries) FROM costs WHERE endpoint NOT LIKE 'follow%'")[0][0]
    if api == "twitter":
        return (math.ceil(max(pages + [profiles / batch]) / 300) - 1) * 900
    # The simulated directory shares the network's address, and so counts against its quota.
    [(directory, runs)] = query(database,
                                "SELECT total(requests), total(queries) FROM costs WHERE endpoint = 'directory'")
    windows = math.ceil((sum(pages) + (profiles - runs) / batch + directory) / 3000)
    return (windows - 1) * 300


def run(folder):
    show("Walk", "seconds", "least", "ratio", "429s")
    for api, requests in [("bluesky", 60_000), ("twitter", 12_000)]:
        for walk in WALKS[:-1] if api == "twitter" else WALKS:
            starts = {"seeds": seeds(ACCOUNTS, ".test" if api == "bluesky" else "")} if walk != "uniform" else {}
            file, database = config(folder, f"quota-{api}-{walk}", network={"api": api},
                                    walk={"method": walk, "random_seed": 1, **starts},
                                    budget={"requests": 3000 if (api, walk) == ("twitter", "uniform") else requests},
                                    mock={"graph": f"social:{ACCOUNTS},seed=8", "latency": 200})
            refusals = saunter("run", file).log.count("warning")
            seconds = query(database, "SELECT max(last_seen_at) - min(started_at) FROM run")[0][0]
            least = least_seconds(database, api)
            show(f"{walk} on {api}", seconds, least, f"{seconds / least:.3f}", refusals)
            database.unlink()


def idle(folder):
    with mock("twitter", "ba:3000", "--quota=40", "--window=3600") as server:
        file, database = config(folder, "idle", network={"api": "twitter", "url": server.url},
                                walk={"seeds": seeds(3000)}, budget={"requests": 500})
        daemon = start("run", file)
        while status(database).get("state") != "waiting":
            time.sleep(0.1)
        time.sleep(8)
        before = own_usage(daemon)[0]
        time.sleep(20)
        show("Waiting for quota", f"{(own_usage(daemon)[0] - before) / 20:.4%} CPU")
        daemon.terminate()
        daemon.communicate()
