#!/usr/bin/env python3
"""Measures a method's errors and intervals through `saunter run`, against a census of the same mock server.

The table goes to standard output, as Markdown.
"""
import argparse
import collections
import contextlib
import itertools
import math
import os
import pathlib
import sqlite3
import statistics
import subprocess
import tempfile

PROGRAM = os.environ.get("SAUNTER", "build/saunter")
KINDS = {"means": ("mean_followers", "mean_following", "mean_posts"),
         "shares": ("share_verified", "share_followers_at_least_1", "share_posts_at_least_1"),
         "quantiles": ("median_followers", "median_following"),
         "tail": ("share_followers_at_least_100", "share_followers_at_least_1000", "top_1_percent_follower_share",
                  "gini_followers"),
         "size": ("population_size",),
         "wave": ("share_created_in_2016",)}
Crawl = collections.namedtuple("Crawl", "estimates followers")


@contextlib.contextmanager
def mock_server(options):
    command = [PROGRAM, "mock", "--api", options.api, "--graph", options.graph, "--listen", "127.0.0.1:0",
               "--quota", "off", "--sparse-ids", options.sparse_ids, *(["--mutual"] if options.mutual else [])]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.terminate()
            server.communicate()


def crawl(api, url, method, requests, random_seed):
    with tempfile.TemporaryDirectory() as scratch:
        config = pathlib.Path(scratch, "crawl.toml")
        config.write_text(f'database = "crawl.db"\n[network]\napi = "{api}"\nurl = "{url}"\n'
                          f'requests_per_second = 1e6\n[walk]\nmethod = "{method}"\nrandom_seed = {random_seed}\n'
                          f'[budget]\nrequests = {requests}\n')
        subprocess.run([PROGRAM, "run", config], check=True, capture_output=True, env={"SAUNTER_TOKEN": "any"})
        with contextlib.closing(sqlite3.connect(config.with_suffix(".db"))) as db:
            rows = db.execute("SELECT statistic, value, low, high, verdict FROM estimates")
            return Crawl({name: rest for name, *rest in rows},
                         collections.Counter(dict(db.execute("SELECT followers, sum(weight) FROM sample GROUP BY 1"))))


def rms(errors):
    return math.sqrt(statistics.fmean(error * error for error in errors))


def cdf_gap(sample, truth):
    return max(map(abs, itertools.accumulate(sample[count] - truth[count] for count in sorted({*sample, *truth}))))


def columns(crawls, census):
    def errors(name):
        return [one.estimates[name][0] - census.estimates[name][0] for one in crawls]

    def holds(one, name):
        _, low, high, _ = one.estimates.get(name, [None] * 4)
        return low is not None and low - 1e-9 <= census.estimates[name][0] <= high + 1e-9

    yield f"{rms(errors('mean_followers')) / census.estimates['mean_followers'][0]:.2%}"
    yield f"{rms(errors('share_verified')):.4f}" if "share_verified" in census.estimates else ""
    yield f"{rms(cdf_gap(one.followers, census.followers) for one in crawls):.4f}"
    yield f"{statistics.fmean(one.estimates['mean_followers'][3] == 'converged' for one in crawls):.0%}"
    for names in KINDS.values():
        known = [name for name in names if name in census.estimates]
        yield f"{statistics.fmean(holds(one, name) for one in crawls for name in known):.0%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graph")
    parser.add_argument("requests", type=int, nargs="+")
    parser.add_argument("--api", default="bluesky")
    parser.add_argument("--method", default="auto")
    parser.add_argument("--mutual", action="store_true")
    parser.add_argument("--sparse-ids", default="1")
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    heads = ["Requests", "Mean followers", "Share verified", "Follower CDF", "Converged", *KINDS]
    print("|", " | ".join(heads), "|\n" + "|---" * len(heads) + "|")
    with mock_server(options) as url:
        census = crawl(options.api, url, "survey", 10**7, 1)
        for requests in options.requests:
            crawls = [crawl(options.api, url, options.method, requests, seed) for seed in range(1, options.runs + 1)]
            print(f"| {requests:,} |", " | ".join(columns(crawls, census)), "|", flush=True)


if __name__ == "__main__":
    main()
