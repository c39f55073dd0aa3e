"""The README's first crawl, on a network shaped like Bluesky."""

import csv

from crawls import costs, estimate, query


def test_the_first_crawl_from_init_to_labels(saunter, tmp_path):
    config, database = tmp_path / "crawl.toml", tmp_path / "crawl.db"
    text = saunter("init", "--api", "bluesky").stdout.replace("10_000", "700")
    config.write_text(text.replace("[walk]", "[walk]\nrandom_seed = 1") + '[mock]\ngraph = "bluesky:40000"\n')
    checked = saunter("check", config, "--pilot", 200).stdout
    assert "the survey needs no seeds" in checked and "% of the register" in checked
    saunter("run", config)
    assert costs(config)["requests"] == 700

    census = tmp_path / "census.db"
    saunter("run", config, "--set", f"database={census}", "--set", "budget.requests=100000")
    assert query(census, "SELECT count(*) FROM sample") == [(40_000,)]
    for statistic in ("mean_followers", "population_size", "gini_followers", "top_1_percent_follower_share",
                      "share_following_at_least_10", "share_posts_at_least_1"):
        row = f"SELECT value, high - low, verdict FROM estimates WHERE statistic = '{statistic}'"
        [(value, width, verdict)], [(truth, no_width, _)] = query(database, row), query(census, row)
        assert abs(value - truth) < width < 0.25 * truth and verdict == "converged" and no_width == 0, statistic
    largest = "SELECT max(at_least) FROM follower_ccdf"
    assert query(database, largest) == query(census, "SELECT max(followers) FROM sample")

    saunter("draw", database, "--count", 400, "--out", "sheet.csv")
    with open(tmp_path / "sheet.csv", encoding="utf-8-sig", newline="") as sheet:
        rows = list(csv.DictReader(sheet))
    posts = dict(query(database, "SELECT account_id, posts FROM sample"))
    with open(tmp_path / "sheet.csv", "w", newline="") as sheet:
        csv.writer(sheet).writerows([("account_id", "writes")] + [
            (row["account_id"], int(posts[row["account_id"]] > 0)) for row in rows])
    saunter("import", database, "sheet.csv")
    labelled = estimate(saunter, database, "writes")
    assert abs(labelled["value"] - estimate(saunter, census, "posts > 0")["value"]) < labelled["high"] - labelled["low"]
    assert "a survey of the network's register" in " ".join(saunter("report", database).stdout.split())
