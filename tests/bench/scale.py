"""Large crawls and long lists."""

import time

import commands
from harness import config, mock, own_usage, query, saunter, seeds, show, start, status

LARGE = 10_000_000


def requests_of(database):
    return query(database, "SELECT sum(requests) FROM costs")[0][0]


def stop(daemon):
    began = time.perf_counter()
    daemon.terminate()
    daemon.communicate()
    return time.perf_counter() - began


def resume(file, database):
    """The seconds from the start of a daemon to its first new request."""
    before = requests_of(database)
    began = time.perf_counter()
    daemon = start("run", file)
    while requests_of(database) == before:
        assert daemon.poll() is None, daemon.stderr.read()
        time.sleep(0.05)
    seconds = time.perf_counter() - began
    stop(daemon)
    return seconds


def grow(folder, url, walk, graph_size):
    """Crawls until LARGE accounts have been seen, and shows the cost of a request around a tenth of that and there."""
    file, database = config(folder, f"scale-{walk}", network={"api": "twitter", "url": url},
                            walk={"method": walk, "walkers": 32, "seeds": seeds(graph_size), "random_seed": 1},
                            budget={"requests": 100 * LARGE})
    daemon = start("run", file)

    def at(accounts):
        while (now := status(database)).get("accounts", 0) < accounts:
            assert daemon.poll() is None, daemon.stderr.read()
            time.sleep(0.5)
        return now["requests"], now["records"], *own_usage(daemon)

    for accounts in (LARGE // 10, LARGE):
        before = at(accounts - LARGE // 20)
        after = at(accounts + LARGE // 50 * (accounts < LARGE))
        requests, records, cpu = (late - early for early, late in zip(before[:3], after))
        show(f"{walk} at {accounts:,}", f"{1e6 * cpu / requests:.0f} µs", f"{records / requests:.0f}",
             f"{after[3]:.0f} MB")
    stopping = stop(daemon)
    resuming = resume(file, database)
    finishing = saunter("run", file, "--set", f"budget.requests={requests_of(database)}").wall
    extending = resume(file, database)
    saunter("run", file, "--set", f"budget.requests={requests_of(database)}")
    for name, seconds in [("stop", stopping), ("resume", resuming), ("finish", finishing), ("extend", extending)]:
        show(f"{walk}: {name}", f"{seconds:.1f} s")
    return database


def disk(database):
    sizes = dict(query(database, "SELECT name, pgsize FROM dbstat WHERE aggregate = 1"))
    lists = sum(sizes.pop(name) for name in ("page", "page_by_list", "list"))
    accounts, entries = query(database, "SELECT count(*), (SELECT sum(length) FROM list) FROM account")[0]
    show("Bytes an account, a list entry", f"{sum(sizes.values()) / accounts:.0f}", f"{lists / entries:.2f}")


def large(folder):
    graph_size = 24_000_000
    with mock("twitter", f"social:{graph_size},seed=9", "--quota=off", "--long-ids=true") as server:
        for walk in ("auto", "usde"):
            show("Crawl", "CPU a request", "records each", "daemon")
            database = grow(folder, server.url, walk, graph_size)
            disk(database)
            commands.on_database(folder, database)


def long_lists(folder):
    show("A list of", "CPU", "memory", "CPU a revisit")
    for entries in (100_000, 1_000_000):
        with mock("twitter", f"star:{entries + 1}", "--quota=off") as server:
            for walk in ("auto", "beta-mhrw", "usde"):
                file, database = config(folder, f"star-{entries}-{walk}", network={"api": "twitter", "url": server.url},
                                        walk={"method": walk, "seeds": ["1"], "walkers": 1, "random_seed": 1,
                                              "max_degree": 4 * entries},
                                        budget={"steps": 10})
                first = saunter("run", file)
                again = saunter("run", file, "--set", "budget.steps=20")
                longer = saunter("run", file, "--set", "budget.steps=2020")
                show(f"{entries:,}, {walk}", f"{first.cpu:.2f} s", f"{first.megabytes:.0f} MB",
                     f"{1e6 * (longer.cpu - again.cpu) / 2000:.0f} µs a step")
