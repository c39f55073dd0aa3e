"""Crawls of real graphs, where they lie beside the checkout."""

import os
import subprocess

import pytest

from crawls import TOKEN, costs, query

pytestmark = pytest.mark.skipif("SAUNTER_SANITIZED" in os.environ, reason="other tests run the same code")

SEEDS = [str(id) for id in range(1000, 33000, 4000)]


@pytest.mark.parametrize("graph, mutual", [("github", True), ("slashdot", False)])
@pytest.mark.parametrize("api", ["twitter", "weibo", "mock"])
def test_each_walk_counts_as_the_server_does(saunter, mock_server, write_config, shared, api, graph, mutual):
    for method in ("mhrw", "usde", "beta-mhrw"):
        server = mock_server(api, shared / "graphs" / graph, mutual=mutual, quota="off")
        config = write_config(method, network={"api": api, "url": server.url},
                              walk={"method": method, "seeds": SEEDS, "random_seed": 1}, budget={"requests": 1000})
        saunter("run", config, env=TOKEN)
        served = server.tally()
        server.stop()
        assert costs(config) == {key: served[key] for key in ("requests", "records", "money")}
        assert served["requests"] == 1000
        # Weibo ends long lists early, and such a last page is asked for again, within the 1% that checks may cost.
        assert served["repeated_pages"] <= (10 if api == "weibo" else 0)
        assert query(config.with_suffix(".db"), "SELECT round(sum(weight), 9) FROM sample") == [(1,)]


@pytest.mark.parametrize("method", ["mhrw", "beta-mhrw"])
def test_a_long_walk_finds_the_true_mean(saunter, write_config, shared, method):
    config = write_config(network={"api": "mock"}, walk={"method": method, "seeds": SEEDS, "random_seed": 1},
                          budget={"steps": 100_000}, mock={"graph": shared / "graphs" / "github", "mutual": True})
    saunter("run", config)
    mean = subprocess.check_output(["sqlite3", config.with_suffix(".db"), "SELECT sum(weight * followers) FROM sample"])
    print(f"{method}: {float(mean):.3f}")
    assert float(mean) == pytest.approx(15.332, rel=0.05)
