"""`saunter run`, `check` and `demo` over real HTTP."""

import re

import pytest

from crawls import SEEDS, TOKEN, costs, query, status, visits


@pytest.mark.parametrize("api, method", [("twitter", "usde"), ("weibo", "beta-mhrw"), ("mock", "mhrw"),
                                         ("bluesky", "auto")])
def test_costs_equal_the_servers_count(saunter, mock_server, write_config, api, method):
    server = mock_server(api, "social:3000", quota=100, window=1, gzip=True)
    seeds = [f"@u{seed}.test" for seed in SEEDS] if api == "bluesky" else SEEDS
    config = write_config(network={"api": api, "url": server.url}, walk={"method": method, "seeds": seeds},
                          budget={"requests": 190})
    saunter("run", config, env={} if api == "bluesky" else TOKEN)
    served = server.tally()
    assert costs(config) == {key: served[key] for key in ("requests", "records", "money")}
    assert (served["requests"], served["over_quota"], served["repeated_pages"]) == (190, 0, 0)
    assert status(saunter, config)["state"] == "finished"
    assert query(config.with_suffix(".db"), "SELECT round(sum(weight), 9) FROM sample") == [(1,)]


def test_http_and_in_process_give_the_same_walk(saunter, mock_server, write_config):
    server = mock_server("twitter", "social:3000", quota="off", jitter=4, faults=0.03,
                         fault_kinds="5xx,html_504,html_200,cut_json,cut_body,reset,stall")
    walk = {"method": "usde", "seeds": SEEDS, "random_seed": 5, "warmup": 5}
    over_http = write_config("http", network={"api": "twitter", "url": server.url, "timeout": 1}, walk=walk,
                             budget={"steps": 15})
    in_process = write_config("inside", network={"api": "twitter"}, walk=walk, budget={"steps": 15},
                              mock={"graph": "social:3000"})
    saunter("run", over_http, env=TOKEN)
    saunter("run", in_process)
    assert server.tally()["faults"] > 0
    assert costs(over_http)["requests"] == server.tally()["requests"]
    assert visits(over_http) == visits(in_process)


def test_reuse_runs_another_method_on_the_old_cache(saunter, write_config):
    sections = {"network": {"api": "mock"}, "mock": {"graph": "ba:200"}}
    old = write_config("old", walk={"method": "bfs", "seeds": SEEDS}, budget={"requests": 1000}, **sections)
    new = write_config("new", walk={"method": "usde", "seeds": SEEDS}, budget={"steps": 200}, **sections)
    saunter("run", old)
    for _ in range(2):
        saunter("run", new, "--reuse", "old.db")
    assert costs(new)["requests"] == 0
    assert len(visits(new)) >= 4 * 201
    refused = saunter("run", new, "--set", "database=other.db", "--set", "network.api=weibo", "--reuse", "old.db",
                      status=2)
    assert "network.api" in refused.stderr


def test_a_wrong_config_touches_nothing(saunter, mock_server, write_config, tmp_path):
    server = mock_server("twitter", "ba:300")
    config = write_config(network={"api": "twitter", "url": server.url, "fields": ["bio"]}, walk={"seeds": SEEDS},
                          budget={"steps": 5})
    assert "crawl.toml:4" in saunter("run", config, env=TOKEN, status=2).stderr
    assert "token" in saunter("run", config, "--set", "network.fields=[]", status=2).stderr
    assert server.tally()["requests"] == 0
    assert [path.name for path in tmp_path.iterdir()] == ["crawl.toml"]


@pytest.mark.parametrize("api", ["twitter", "weibo", "bluesky", "mastodon", "github", "gitea", "mock"])
def test_check_takes_a_few_requests(saunter, mock_server, write_config, api):
    server = mock_server(api, "ba:300")
    config = write_config(network={"api": api, "url": server.url},
                          walk={"seeds": ["@u101.test" if api == "bluesky" else "@U101"]}, budget={"steps": 5})
    env = {} if api == "bluesky" else TOKEN
    assert "ok  network" in saunter("check", config, "--set", "walk.method=balanced", env=env).stdout
    assert 0 < server.tally()["requests"] <= 10
    # A survey must first find where the register ends.
    assert "ok  network" in saunter("check", config, env=env).stdout
    assert server.tally()["requests"] <= 50
    saunter("run", config, "--set", "walk.method=nbrw", env=env)
    assert costs(config)["requests"] == server.tally()["requests"]


def test_check_names_each_problem(saunter, mock_server, write_config):
    def check(api, seeds, expected_status, **options):
        server = mock_server(api, "ba:300", **options)
        config = write_config(f"{api}{expected_status}", network={"api": api, "url": server.url}, walk={"seeds": seeds},
                              budget={"steps": 5})
        return saunter("check", config, env=TOKEN, status=expected_status).stderr

    assert "this token cannot walk" in check("weibo", SEEDS, 3, rules="today")
    assert "token" in check("twitter", SEEDS, 3, token="another")
    assert re.search(r'"@nobody" names no account.*\n.*"777" names no', check("twitter", ["@nobody", "777"], 2))


def test_check_asks_again_although_all_is_cached(saunter, mock_server, write_config):
    server = mock_server("twitter", "ba:300", token=TOKEN["SAUNTER_TOKEN"])
    config = write_config(network={"api": "twitter", "url": server.url}, walk={"seeds": SEEDS}, budget={"steps": 5})
    saunter("check", config, env=TOKEN)
    saunter("check", config, env={"SAUNTER_TOKEN": "expired"}, status=3)
    server.stop()
    assert "network.url" in saunter("check", config, env=TOKEN, status=1).stderr


def test_a_pilot_forecasts_and_its_replies_are_kept(saunter, mock_server, write_config):
    server = mock_server("twitter", "powerlaw:50000,degree=8", quota="off")
    config = write_config(network={"api": "twitter", "url": server.url}, walk={"seeds": SEEDS, "random_seed": 1},
                          budget={"requests": 1200})
    forecast = saunter("check", config, "--pilot", 300, env=TOKEN).stdout
    steps = int(re.search(r"Steps a walker +\d+ +(\d+)", forecast)[1])
    assert re.search(r"Requests +3\d\d +1,200", forecast)
    assert "too small for a verdict" in saunter("check", config, "--pilot", 1, "--set", "budget.requests=330",
                                                env=TOKEN).stdout
    saunter("run", config, env=TOKEN)
    assert server.tally()["requests"] == 1200
    assert server.tally()["repeated_pages"] <= 2  # the second check's own proof
    assert 0.7 * steps < status(saunter, config)["steps"] < 1.4 * steps


def test_a_pilot_says_when_a_survey_is_better(saunter, write_config):
    config = write_config(network={"api": "weibo"}, walk={"method": "mhrw", "random_seed": 1},
                          budget={"requests": 5000}, mock={"graph": "ba:50000"})
    assert "This network has a register" in saunter("check", config, "--pilot", 400).stdout


def test_the_demo_beats_the_naive_crawl(saunter, tmp_path):
    shown = saunter("demo", env={"http_proxy": "http://127.0.0.1:1"}, timeout=600).stdout
    surveyed, walked = re.findall(r"Mean followers.*", shown)
    for row in (surveyed, walked):
        truth, ours, *_, naive = map(float, re.findall(r"[\d.]+", row.replace(",", "")))
        assert abs(ours / truth - 1) < 0.15 < abs(naive / truth - 1)
    assert "<svg" in (tmp_path / "saunter-demo" / "report.html").read_text()
