"""Exports and the docs' examples in the tools that researchers use."""

import os
import re
import subprocess

import pytest

from awkward_network import crawl, label_a_draw, text_of
from crawls import estimate, query

pytestmark = pytest.mark.skipif("SAUNTER_SANITIZED" in os.environ, reason="slow, and runs no more of our code")


@pytest.fixture
def database(saunter, write_config):
    return crawl(saunter, write_config)


def example(checkout, language):
    return "\n".join(re.findall(f"```{language}\n(.*?)```", (checkout / "docs" / "sql.md").read_text(), re.DOTALL))


def interval(saunter, database, expression):
    found = estimate(saunter, database, expression)
    return [found["value"], found["low"], found["high"]]


def test_graphml_loads_in_networkx_and_igraph(saunter, database):
    import igraph
    import networkx

    saunter("export", database, "--format", "graphml", "--out", "subgraph.graphml")
    edges = sorted(query(database, "SELECT * FROM subgraph_edges"))
    # XML cannot hold a bell in any form.
    texts = {node: text_of(node).replace("\x07", "\ufffd")
             for node, in query(database, "SELECT account_id FROM subgraph_nodes")}

    graph = networkx.read_graphml(saunter.folder / "subgraph.graphml")
    assert graph.is_directed() and sorted(graph.edges) == edges
    assert dict(graph.nodes(data="description")) == texts

    graph = igraph.Graph.Read_GraphML(str(saunter.folder / "subgraph.graphml"))
    ids = graph.vs["id"]
    assert sorted((ids[source], ids[target]) for source, target in graph.get_edgelist()) == edges
    assert dict(zip(ids, graph.vs["description"])) == texts


def test_the_sample_and_the_visits_load_as_graphml(saunter, database):
    import networkx

    saunter("forget", database, query(database, "SELECT account_id FROM visits WHERE step = 5")[0][0])
    for table in ("sample", "visits"):
        saunter("export", database, "--table", table, "--out", table + ".graphml")
    sample = networkx.read_graphml(saunter.folder / "sample.graphml")
    assert dict(sample.nodes(data="weight")) == dict(query(database, "SELECT account_id, weight FROM sample"))
    assert sum(weight for _, weight in sample.nodes(data="replicate_2")) == pytest.approx(1)
    visits = networkx.read_graphml(saunter.folder / "visits.graphml")
    assert sorted((data["walker"], data["step"], target) for _, target, data in visits.edges(data=True)) == \
        query(database, "SELECT walker, step, account_id FROM visits WHERE step > 0 ORDER BY 1, 2")
    assert (saunter.folder / "visits.graphml").read_text().count("<node ") == len(visits)


def test_csv_loads_in_pandas(saunter, database, checkout, monkeypatch):
    import pandas

    monkeypatch.chdir(saunter.folder)
    saunter("export", database, "--format", "csv", "--out", "files", "--verbatim")
    names = {}
    exec(example(checkout, "python"), names)
    assert names["mean"] == pytest.approx(estimate(saunter, database, "followers")["value"], rel=1e-12)
    assert dict(zip(names["sample"].account_id, names["sample"].description)) == \
        {node: text_of(node) for node, in query(database, "SELECT account_id FROM sample")}
    assert names["graph"].number_of_edges() == query(database, "SELECT count(*) FROM subgraph_edges")[0][0]
    for table in ("visits", "subgraph_nodes", "subgraph_edges", "estimates"):
        assert [(len(pandas.read_csv(f"files/{table}.csv")),)] == query(database, f"SELECT count(*) FROM {table}")

    saunter("export", database, "--out", "safe.csv")
    safe = pandas.read_csv("safe.csv", keep_default_na=False).description
    assert not safe.str.match("[=@]").any()
    assert list(safe.str.replace(r"^'(?=['\s]*[=+@-])", "", regex=True)) == list(names["sample"].description)


def result_in_r(saunter, script):
    (saunter.folder / "check.R").write_text(script)
    output = subprocess.run(["Rscript", "check.R"], cwd=saunter.folder, check=True, stdout=subprocess.PIPE, text=True)
    return [float(number) for number in output.stdout.split("RESULT")[1].split()]


def test_r_survey_reproduces_the_interval_of_a_rare_share(saunter, write_config, checkout):
    database = crawl(saunter, write_config, steps=400, method="mhrw")
    saunter("export", database, "--out", "files")
    script = example(checkout, "r") + """
        rare <- svyciprop(~I(followers > 50), design, method = "beta")
        cat("\nRESULT", format(c(coef(rare), confint(rare)), digits = 15))
    """
    ours = interval(saunter, database, "followers > 50")
    assert ours[2] - ours[0] > 1.3 * (ours[0] - ours[1])
    # Where we have the normal 1.96, R has Student's t for the number of rows.
    assert result_in_r(saunter, script) == pytest.approx(ours, rel=0.01)


def test_r_survey_reproduces_our_intervals(saunter, database, checkout):
    label_a_draw(saunter, database)
    saunter("export", database, "--out", "files")
    script = example(checkout, "r") + """
        labelled <- saunter_design("files/labelled_sample.csv")
        bots <- svymean(~bot, labelled)
        cat("\nRESULT", format(c(coef(followers), confint(followers, df = ncol(design$repweights) - 1),
                                coef(bots), confint(bots, df = ncol(design$repweights) - 1)), digits = 15),
            length(unique(design$variables$account_id)))
    """
    ours = interval(saunter, database, "followers") + interval(saunter, database, "bot")
    ours += query(database, "SELECT count(*) FROM sample")[0]
    assert result_in_r(saunter, script) == pytest.approx(ours, rel=1e-9)
