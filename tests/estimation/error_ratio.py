#!/usr/bin/env python3
"""Measures the balanced walk's error against the best published walk, over the cells of a baselines.tsv.

FOLDER holds baselines.tsv and graphs/NAME/. The table goes to standard output, as Markdown.
"""
import argparse
import collections
import csv
import io
import itertools
import math
import os
import pathlib
import random
import sqlite3
import statistics
import subprocess
import tempfile

METRICS = ("mean_followers", "label_share", "follower_cdf")
PUBLISHED = ("mhrw", "nbrw", "nbrw+n")
DIRECTED = ("slashdot", "ego-twitter")
API_AND_UNIT = {"twitter": ("twitter", "requests"), "records": ("twitter", "records"),
                "bluesky": ("bluesky", "requests")}
Cell = collections.namedtuple("Cell", "graph cost budget")
Outcome = collections.namedtuple("Outcome", "errors converged covered width")


def read_rows(path, **dialect):
    with open(path, newline="") as file:
        return list(csv.DictReader(file, **dialect))


def best_published(folder):
    best = {}
    for row in read_rows(folder / "baselines.tsv", delimiter="\t"):
        if row["method"] in PUBLISHED:
            errors = best.setdefault(Cell(row["graph"], row["cost"], row["budget"]), {})
            for metric in METRICS:
                errors[metric] = min(errors.get(metric, math.inf), float(row[metric]))
    return best


def saunter(*arguments):
    program = os.environ.get("SAUNTER", "build/saunter")
    return subprocess.run([program, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def through_compare(cell, options):
    api, unit = API_AND_UNIT[cell.cost]
    output = saunter("compare", "--graph", options.folder / "graphs" / cell.graph, "--api", api,
                     *([] if cell.graph in DIRECTED else ["--mutual"]), f"--{unit}", cell.budget,
                     "--methods", "balanced", "--runs", options.runs, "--seeds", options.seeds,
                     *([] if options.seeds == "uniform" else ["--seed-count", 8]),
                     "--random-seed", options.random_seed, "--threads", options.threads, "--no-curves", "--csv", "-")
    rows = {row["metric"]: row for row in csv.DictReader(io.StringIO(output))}

    def figure(metric, column):
        return float(rows.get(metric, {}).get(column) or math.nan)

    return Outcome({metric: figure(metric, "rms") for metric in METRICS}, figure("converged", "mean"),
                   figure("covered_if_converged", "mean"), figure("interval_width", "mean"))


class Truth:
    def __init__(self, folder, mutual):
        self.followers = collections.Counter()
        for edge in read_rows(folder / "edges.csv"):
            self.followers[edge["target"]] += 1
            self.followers[edge["source"]] += mutual
        nodes = read_rows(folder / "nodes.csv") if (folder / "nodes.csv").exists() else []
        self.labelled = {node["id"] for node in nodes if node["label"] == "1"}
        self.mean = statistics.fmean(self.followers.values())
        self.counts = collections.Counter(self.followers.values())

    def errors(self, sample):
        size = len(self.followers)
        gaps = collections.Counter({count: -accounts / size for count, accounts in self.counts.items()})
        mean = label = 0
        for account, weight, followers in sample:
            gaps[followers] += weight
            mean += weight * followers
            label += weight * (account in self.labelled)
        largest_gap = max(map(abs, itertools.accumulate(gaps[count] for count in sorted(gaps))))
        return mean / self.mean - 1, label - len(self.labelled) / size, largest_gap


def crawl(cell, graph, seeds, random_seed):
    api, unit = API_AND_UNIT[cell.cost]
    handles = [f"@u{seed}.test" if api == "bluesky" else seed for seed in seeds]
    with tempfile.TemporaryDirectory() as scratch:
        config = pathlib.Path(scratch, "crawl.toml")
        config.write_text(f'database = "crawl.db"\n[network]\napi = "{api}"\n'
                          f"[walk]\nmethod = 'balanced'\nseeds = {handles}\nrandom_seed = {random_seed}\n"
                          f"[budget]\n{unit} = {cell.budget}\n"
                          f"[mock]\ngraph = '{graph}'\nmutual = {str(cell.graph not in DIRECTED).lower()}\n")
        saunter("run", config)
        db = sqlite3.connect(config.with_suffix(".db"))
        sample = db.execute("SELECT replace(substr(handle, 2), '.test', ''), weight, followers FROM sample").fetchall()
        mean = db.execute("SELECT low, high, verdict FROM estimates WHERE statistic = 'mean_followers'").fetchone()
        db.close()
    return sample, mean


def through_run(cell, options):
    graph = options.folder.resolve() / "graphs" / cell.graph
    truth = Truth(graph, cell.graph not in DIRECTED)
    rng = random.Random(f"{options.random_seed} {cell}")
    popular = [account for account, _ in truth.followers.most_common(8)]
    errors, intervals = [], []
    for _ in range(options.runs):
        seeds = popular if options.seeds == "popular" else rng.sample(sorted(truth.followers), 8)
        sample, (low, high, verdict) = crawl(cell, graph, seeds, rng.randrange(2**31))
        errors.append(truth.errors(sample))
        if verdict == "converged":
            intervals.append((low <= truth.mean <= high, (high - low) / truth.mean))
    rms = [math.sqrt(statistics.fmean(error * error for error in column)) for column in zip(*errors)]
    covered, width = map(statistics.fmean, zip(*intervals)) if intervals else (math.nan, math.nan)
    return Outcome(dict(zip(METRICS, rms)), len(intervals) / options.runs, covered, width)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=pathlib.Path)
    parser.add_argument("--through", choices=("compare", "run"), default="compare")
    parser.add_argument("--seeds", choices=("listed", "popular", "uniform"), default="listed")
    parser.add_argument("--runs", type=int, default=300)
    parser.add_argument("--random-seed", type=int, default=2027)
    parser.add_argument("--threads", type=int, default=os.cpu_count())
    options = parser.parse_args()
    if options.through == "run" and options.seeds == "uniform":
        parser.error("X offers no uniform seeds, so --through run takes listed or popular ones")

    print("| Graph | Budget | Error of the mean | Ratio: mean | label | CDF | Converged | Covered | Width |")
    print("|---" * 9 + "|")
    ratios, converged = [], []
    for cell, best in best_published(options.folder).items():
        outcome = (through_run if options.through == "run" else through_compare)(cell, options)
        own = {metric: outcome.errors[metric] / best[metric] for metric in METRICS if best[metric] > 0}
        ratios += own.values()
        width = outcome.width / (2 * 1.96 * outcome.errors["mean_followers"])
        if outcome.converged > 0:
            converged.append((outcome.converged, outcome.covered, width))
        columns = [cell.graph, cell.cost, f"{outcome.errors['mean_followers']:.1%}",
                   *(f"{own[metric]:.2f}" if metric in own else "" for metric in METRICS), f"{outcome.converged:.0%}",
                   *((f"{outcome.covered:.0%}", f"{width:.2f}") if outcome.converged > 0 else ("", ""))]
        print("|", " | ".join(columns), "|", flush=True)
    shares, covered, widths = zip(*converged)
    print(f"\nError ratio {statistics.geometric_mean(ratios):.3f}, at worst {max(ratios):.2f}. Where converged: "
          f"covered {statistics.fmean(covered, shares):.1%}, width {statistics.fmean(widths, shares):.2f}.")


if __name__ == "__main__":
    main()
