"""`saunter compare` and `saunter papers`."""

import csv
import io
import xml.etree.ElementTree as ElementTree

import pytest

from crawls import query

SMALL = ("compare", "--graph", "barbell:600", "--runs", 4)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def at_end(rows, method, metric, column="mean"):
    (row,) = [row for row in rows if (row["method"], row["metric"], row["along"]) == (method, metric, "end")]
    return float(row[column])


def test_results_do_not_depend_on_threads(saunter):
    one, three = (saunter(*SMALL, "--requests", 300, "--threads", count, "--csv", "-").stdout for count in (1, 3))
    assert one == three
    assert one != saunter(*SMALL, "--requests", 300, "--random-seed", 2, "--csv", "-").stdout


def test_every_metric_is_given_against_steps_and_queries(saunter, tmp_path):
    done = saunter(*SMALL, "--methods", "usde", "--steps", 150, "--csv", "out.csv", "--html", "out.html")
    assert "usde" in done.stdout
    curves = {(row["metric"], row["along"]) for row in rows_of((tmp_path / "out.csv").read_text())}
    for metric in ("stays", "unique_accounts", "visits_per_account", "l1_distance", "e_r", "e_u", "components",
                   "categories_g_attribute", "categories_p_attribute", "conductance", "mean_followers"):
        assert {(metric, "steps"), (metric, "queries")} <= curves
    assert {("ccdf_estimated", "followers"), ("assortativity_cdf", "assortativity")} <= curves
    page = (tmp_path / "out.html").read_text()
    assert page.count("role=\"img\"") > 30 and "<script" not in page


@pytest.mark.parametrize("unit, limit", [("steps", 40), ("queries", 200), ("requests", 300), ("records", 9000),
                                         ("money", 80)])
def test_each_kind_of_budget_is_used_and_not_passed(saunter, unit, limit):
    rows = rows_of(saunter(*SMALL, "--methods", "nbrw", "--walkers", 2, f"--{unit}", limit, "--csv", "-").stdout)
    assert 0.9 * limit < at_end(rows, "nbrw", unit, "p05") <= at_end(rows, "nbrw", unit, "p95") <= limit


def test_a_sweep_applies_to_the_methods_that_use_its_key(saunter):
    rows = rows_of(saunter("compare", "--graph", "ba:500", "--runs", 4, "--steps", 300, "--methods", "mhrw,beta-mhrw",
                           "--sweep", "beta=0.5,0", "--no-curves", "--csv", "-").stdout)
    plain, flat, steep = (at_end(rows, method, "stay_share")
                          for method in ("mhrw", "beta-mhrw:beta=0", "beta-mhrw:beta=0.5"))
    assert flat == pytest.approx(plain, abs=0.03) and steep < plain - 0.08


def test_popular_seeds_start_at_the_hubs(saunter):
    rows = rows_of(saunter("compare", "--graph", "star:101", "--runs", 1, "--steps", 1, "--methods", "srw", "--walkers",
                           4, "--seeds", "popular", "--seed-count", 1, "--csv", "-").stdout)
    assert at_end(rows, "srw", "e_r") == pytest.approx((100 + 1) / 2 / (200 / 101))


def test_a_budget_that_buys_nothing_is_named(saunter):
    assert "did not even buy the starts" in saunter(*SMALL, "--requests", 1, "--html", "out.html").stdout


@pytest.mark.parametrize("arguments, cause", [
    (("--methods", "mhwr"), "mhrw"),
    (("--methods", "beta-mhrw:beta=9"), "beta"),
    (("--set", "colour=red"), "the keys are"),
    (("--methods", "mhrw", "--sweep", "beta=1"), "uses beta"),
    (("--api", "bluesky", "--money", 5), "charges no money"),
    (("--api", "myspace"), "bluesky"),
    (("--seeds", "best"), "popular"),
    (("--runs", 0), "--runs"),
    (("--steps", 10**9), "100 million"),
    (("--csv", "missing/out.csv"), "cannot write"),
])
def test_mistakes_are_named(saunter, arguments, cause):
    assert cause in saunter("compare", "--graph", "ba:100", *arguments, status=2).stderr


@pytest.mark.parametrize("api", ["twitter", "weibo", "bluesky", "mastodon", "github", "gitea", "mock"])
def test_every_api_has_a_cost_model(saunter, api):
    rows = rows_of(saunter(*SMALL, "--api", api, "--methods", "srw", "--steps", 5, "--csv", "-").stdout)
    assert at_end(rows, "srw", "requests") > 40


@pytest.mark.parametrize("method", ["reselect-mhrw", "srw", "nbrw", "bfs", "uniform"])
def test_a_crawl_spends_what_compare_foretells(saunter, write_config, tmp_path, method):
    graph = "powerlaw:20000,degree=8"
    saunter("run", write_config(network={"api": "mock"}, walk={"method": method, "walkers": 8, "random_seed": 1},
                                budget={"steps": 100}, mock={"graph": graph}))
    [(spent,)] = query(tmp_path / "crawl.db", "SELECT sum(requests) FROM costs")
    rows = rows_of(saunter("compare", "--graph", graph, "--api", "mock", "--methods", method, "--walkers", 8,
                           "--steps", 100, "--runs", 20, "--no-curves", "--csv", "-").stdout)
    assert spent == pytest.approx(at_end(rows, method, "requests"), rel=0.1)


def test_errors_agree_with_an_independent_simulation(saunter, shared):
    rows = rows_of(saunter("compare", "--graph", shared / "graphs" / "github", "--mutual", "--methods", "mhrw,nbrw",
                           "--records", 100000, "--walkers", 8, "--set", "max_degree=off", "--set", "burn_in=0.1",
                           "--runs", 150, "--no-curves", "--csv", "-").stdout)
    with open(shared / "baselines.tsv") as file:
        baselines = {row["method"]: row for row in csv.DictReader(file, delimiter="\t")
                     if (row["graph"], row["cost"]) == ("github", "records")}
    for method in ("mhrw", "nbrw"):
        for metric in ("mean_followers", "label_share", "follower_cdf"):
            assert at_end(rows, method, metric, "rms") == pytest.approx(float(baselines[method][metric]), rel=0.25)


def test_papers_writes_a_page_plots_and_figures(saunter, tmp_path):
    (tmp_path / "a <b>.txt").write_text("".join(f"{n} {n // 3}\n" for n in range(1, 1500)))
    saunter("papers", "--out", "out", "--runs", 1, "--mutual-graph", "a <b>.txt")
    rows = rows_of((tmp_path / "out" / "metrics.csv").read_text())
    assert {row["graph"] for row in rows} == {"ba:10000", "powerlaw:20000", "barbell:20000", "a <b>.txt"}
    plots = list((tmp_path / "out").glob("*.svg"))
    for plot in plots:
        assert ElementTree.parse(plot).find(".//{*}polyline") is not None, plot.name
    page = (tmp_path / "out" / "index.html").read_text()
    assert page.count("role=\"img\"") == len(plots) > 40 and "<b>.txt" not in page
