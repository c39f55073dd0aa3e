"""The configs that we hand to users must run as they are."""

import re
import shutil

import pytest

from crawls import query

APIS = ["twitter", "weibo", "bluesky", "mastodon", "github", "gitea", "mock"]
SIMULATED = ["--set", "mock.graph=ba:300", "--set", "mock.mutual=true", "--set", "budget.steps=10"]


def total_weight(database):
    return query(database, "SELECT sum(weight) FROM sample")[0][0]


@pytest.mark.parametrize("api", APIS)
def test_init_prints_a_config_that_runs(saunter, tmp_path, api):
    config = saunter("init", "--api", api).stdout
    assert bool(re.search(r"^money = ", config, re.MULTILINE)) == (api == "twitter")
    (tmp_path / "crawl.toml").write_text(config)
    seeds = ["--set", "walk.seeds=@u100,@u200", "--set", "budget.money=100"] if api == "twitter" else []
    saunter("run", "crawl.toml", *SIMULATED, *seeds)
    assert total_weight(tmp_path / "crawl.db") == pytest.approx(1)


def test_bluesky_needs_no_edit_and_no_token(saunter, mock_server, tmp_path):
    (tmp_path / "crawl.toml").write_text(saunter("init", "--api", "bluesky").stdout)
    server = mock_server("bluesky", "ba:300", mutual=True, quota="off")
    nearby = ["--set", f"network.url={server.url}", "--set", "network.requests_per_second=10000"]
    saunter("check", "crawl.toml", *nearby)
    saunter("run", "crawl.toml", *nearby, "--set", "budget.steps=10")
    assert total_weight(tmp_path / "crawl.db") == pytest.approx(1)


def test_the_commented_settings_of_init_are_valid(saunter, tmp_path):
    config = re.sub(r"^# (?=\w+ = )(?!seeds_file)", "", saunter("init", "--api", "github").stdout, flags=re.MULTILINE)
    (tmp_path / "crawl.toml").write_text(config.replace('"@ann", "@bob"', '"@u100", "@u200"'))
    saunter("run", "crawl.toml", *SIMULATED, "--set", "budget.until=2999-01-01")
    assert total_weight(tmp_path / "crawl.db") == pytest.approx(1)


def test_init_lists_the_networks_for_an_unknown_one(saunter):
    assert ", ".join(APIS[:3]) in saunter("init", "--api", "myspace", status=2).stderr


def test_the_example_configs_run(saunter, checkout, tmp_path):
    examples = [*(checkout / "config" / "examples").glob("*.toml"), checkout / "docker" / "crawl.toml"]
    assert len(examples) > 1
    (tmp_path / "seeds.csv").write_bytes(b"\xef\xbb\xbfHandle;Note\r\nu100;a\r\nu200;b\r\n")
    for example in examples:
        shutil.copy(example, tmp_path)
        seeds = ["--set", "walk.seeds=@u100,@u200"] if example.parent.name == "docker" else []
        saunter("run", example.name, *SIMULATED, *seeds, "--set", f"database={example.stem}.db",
                "--set", "monitor.listen=0")
        assert total_weight(tmp_path / f"{example.stem}.db") == pytest.approx(1)


def test_a_wrong_config_exits_2_and_leaves_no_database(saunter, write_config, tmp_path):
    config = write_config(network={"api": "mock"}, walk={"walker": 2}, budget={"steps": 5}, mock={"graph": "ba:50"})
    assert "crawl.toml:4: unknown key" in saunter("run", config, status=2).stderr
    assert not list(tmp_path.glob("*.db*"))


def test_the_man_page_names_every_command(saunter, checkout):
    commands = re.findall(r"^  ([a-z]+) {2,}", saunter("--help").stdout, re.MULTILINE)
    entries = " ".join(re.findall(r"^\.TP\n(.*)", (checkout / "docs" / "saunter.1").read_text(), re.MULTILINE))
    assert "run" in commands
    assert [command for command in commands if not re.search(rf"\b{command}\b", entries)] == []


def test_check_spends_at_most_a_tenth_however_many_seeds_there_are(saunter, write_config, tmp_path):
    seeds = [str(seed) for seed in range(100, 1600)]
    config = write_config(network={"api": "twitter"}, walk={"seeds": seeds}, budget={"money": 10},
                          mock={"graph": "ba:2000"})
    assert "1480 more were not looked up" in saunter("check", config).stdout
    assert 0 < query(tmp_path / "crawl.db", "SELECT sum(money) FROM costs")[0][0] <= 1
