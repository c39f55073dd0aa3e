"""Steps a second in `compare`, beside igraph. Each figure is the best of three, and the three kinds take turns."""

import random
import time

from harness import saunter, show

RUNS = 60  # of a million steps


def igraph_seconds(graph):
    began = time.process_time()
    graph.random_walk(0, 5_000_000)
    return (time.process_time() - began) / 5


def compare_seconds(edges, runs, *options):
    return saunter("compare", "--graph", edges, "--mutual", "--methods", "mhrw", "--walkers", 8, "--steps", 125_000,
                   "--runs", runs, "--threads", 1, *options).cpu


def run(folder):
    import igraph

    show("Million steps a second", "walking", "with estimates", "igraph")
    for accounts in (30_000, 200_000, 1_000_000):
        random.seed(1)
        graph = igraph.Graph.Barabasi(accounts, 8)
        edges = folder / "edges.txt"
        graph.write_edgelist(str(edges))
        tries = [(compare_seconds(edges, 1, "--no-estimates"), compare_seconds(edges, RUNS + 1, "--no-estimates"),
                  compare_seconds(edges, RUNS + 1), igraph_seconds(graph)) for _ in range(3)]
        loading, walking, estimating, theirs = map(min, zip(*tries))
        rates = RUNS / (walking - loading), RUNS / (estimating - loading), 1 / theirs
        show(f"{accounts:,} accounts", *(f"{rate:.1f}" for rate in rates))
