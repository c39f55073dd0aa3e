"""Every sentence of the methods text is true of its crawl."""

from crawls import query

NETWORK = {"network": {"api": "twitter"}, "mock": {"graph": "ba:2000"}}


def methods_text(saunter, config):
    saunter("run", config)
    return " ".join(saunter("report", config.with_suffix(".db")).stdout.split())


def test_it_counts_and_names_only_the_seeds_that_were_used(saunter, write_config):
    seeds = [str(number) for number in range(1000, 1100)]
    config = write_config(walk={"method": "mhrw", "seeds": seeds}, budget={"steps": 5}, **NETWORK)
    saunter("check", config)
    text = methods_text(saunter, config)
    starts = {start for start, in query(config.with_suffix(".db"), "SELECT account_id FROM visits WHERE step = 0")}
    assert "one of 8 seed accounts" in text
    assert {seed for seed in seeds if f"@u{seed}" in text} == starts


def test_uniform_draws_have_no_seeds_to_be_connected_to(saunter, write_config):
    config = write_config(network={"api": "gitea"}, walk={"method": "uniform"}, budget={"steps": 5},
                          mock={"graph": "ba:300"})
    assert "connected to the seeds" not in methods_text(saunter, config)


def test_reused_replies_keep_their_dates_and_costs(saunter, write_config):
    first, second = (write_config(name, walk={"method": name, "seeds": ["1000"]}, budget={"requests": 60}, **NETWORK)
                     for name in ("mhrw", "nbrw"))
    saunter("run", first)
    saunter("run", second, "--reuse", first.with_suffix(".db"))
    [(money,)] = query(first.with_suffix(".db"), "SELECT sum(money) FROM costs")
    text = methods_text(saunter, second)
    assert "replies of earlier crawling between 20" in text and f"took 60 requests and cost ${money:,.2f}" in text
