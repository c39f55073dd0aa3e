"""Crawls of real servers, and our mock beside them. Start these through tests/real/run."""

import contextlib
import json
import os
import sqlite3
import statistics
import urllib.error
import urllib.request

import pytest

import known_graph as known
import servers

pytestmark = pytest.mark.skipif("SAUNTER_REAL_NAMESPACE" not in os.environ, reason="run tests/real/run")


@pytest.fixture(scope="module")
def bluesky():
    with servers.bluesky() as started:
        yield started


@pytest.fixture(scope="module")
def gitea():
    with servers.gitea() as started:
        yield started


@pytest.fixture(params=["gitea", "bluesky"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def directory(request):
    """Bluesky's servers, with their identities in today's PLC directory."""
    if not servers.PLC_CHECKOUT:
        pytest.skip("set SAUNTER_REAL_PLC to a built checkout of github.com/did-method-plc/did-method-plc")
    return request.getfixturevalue("bluesky")


@pytest.fixture(params=["gitea", "directory"])
def registered(request):
    """A server whose register can be read."""
    return request.getfixturevalue(request.param)


def population(server):
    hidden = server.unlisted | {known.OPTED_OUT}
    return sorted({account for follow in known.follows_without(hidden) for account in follow})


@pytest.fixture
def crawl(saunter, write_config):
    """Runs a crawl to its end and gives its database. `crawl.log` is what it said."""

    def run(server, walk, budget, token=None, **network):
        walk = {"seeds": [f"@{known.handle(20).upper()}{server.domain}", server.ids[40]], "random_seed": 1, **walk}
        config = write_config(
            network={**server.network, "requests_per_second": 200, **network},
            walk={key: value for key, value in walk.items() if value is not None},
            budget=budget,
        )
        token = token or server.token
        run.log = saunter("run", config, env={"SAUNTER_TOKEN": token} if token else {}, timeout=900).stderr
        return config.with_suffix(".db")

    return run


def rows(database, sql):
    with contextlib.closing(sqlite3.connect(database)) as connection:
        return connection.execute(sql).fetchall()


def check_against_server(server, database):
    members = population(server)
    shown = set()
    for account in members:
        shown |= {(other, server.ids[account]) for other in server.listed(account, "followers")}
        shown |= {(server.ids[account], other) for other in server.listed(account, "following")}
    seeded = {(server.ids[a], server.ids[b]) for a, b in known.follows_without(server.unlisted)}
    assert {follow for follow in shown if server.organisation not in follow} == seeded

    left_out = {server.ids[known.OPTED_OUT], server.organisation} - {None}
    assert left_out <= {account for follow in shown for account in follow}
    stored = rows(database, "SELECT source_id, target_id FROM edges")
    assert sorted(stored) == sorted(follow for follow in shown if left_out.isdisjoint(follow))
    accounts = rows(database, "SELECT account_id, followers, following FROM accounts")
    assert sorted(accounts) == sorted((server.ids[account], *server.counts(account)) for account in members)


@pytest.mark.parametrize("method", ["balanced", "mhrw"])
def test_a_long_walk_stores_the_servers_lists_and_finds_the_truth(server, method, crawl, saunter):
    database = crawl(server, {"method": method, "walkers": 8}, {"steps": 50_000})
    check_against_server(server, database)

    counts = [server.counts(account) for account in population(server)]
    for expression, truth in [
        ("followers", statistics.mean(followers for followers, _ in counts)),
        ("following", statistics.mean(following for _, following in counts)),
        ("followers <= 2", statistics.mean(followers <= 2 for followers, _ in counts)),
    ]:
        estimate = json.loads(saunter("estimate", database, expression, "--json").stdout)
        print(f"{server.api}, {method}: {expression} is {truth:.4f}, estimated as {estimate}")
        assert estimate["value"] == pytest.approx(truth, rel=0.02)


def everyone(server):
    """The counts of every account that a survey should find, by id."""
    seeded = set(range(known.SIZE)) - server.unlisted - {known.OPTED_OUT}
    return ({server.ids[account]: server.counts(account) for account in seeded}
            | {account: server.counts_of(name) for account, name in server.staff.items()})


@pytest.mark.parametrize("walk", [{"method": "survey", "seeds": None}, {"method": "auto"}], ids=["survey", "auto"])
def test_a_survey_finds_exactly_the_accounts_that_exist(registered, walk, crawl, saunter):
    database = crawl(registered, walk, {"requests": 5000})
    print(crawl.log)
    truth = everyone(registered)
    assert truth[registered.ids[known.LONER]] == (0, 0) and registered.organisation not in truth
    accounts = rows(database, "SELECT account_id, followers, following FROM sample")
    assert sorted(accounts) == sorted((account, *counts) for account, counts in truth.items())

    seeded = {(registered.ids[a], registered.ids[b]) for a, b in known.follows_without([])}
    stored = set(rows(database, "SELECT source_id, target_id FROM edges"))
    assert stored and stored <= {follow for follow in seeded if set(follow) <= truth.keys()}

    # An account that was drawn twice, or not at all, would move these.
    for expression, mean in [
        ("followers", statistics.mean(followers for followers, _ in truth.values())),
        ("following == 0", statistics.mean(following == 0 for _, following in truth.values())),
    ]:
        assert json.loads(saunter("estimate", database, expression, "--json").stdout)["value"] == pytest.approx(mean)


@pytest.mark.parametrize("url", [servers.Bluesky.older_directory, servers.Bluesky.empty_directory],
                         ids=["dated", "empty"])
def test_auto_walks_from_the_seeds_when_the_directory_has_no_sequence_numbers(bluesky, url, crawl):
    log = servers.operations(url, after=0)
    assert bool(log) == (url == bluesky.older_directory) and not any("seq" in entry for entry in log)
    database = crawl(bluesky, {"method": "auto", "walkers": 8}, {"steps": 50_000}, directory_url=url)
    print(crawl.log)
    check_against_server(bluesky, database)


def test_the_directory_exports_its_log_as_we_read_it(directory):
    url = directory.directory
    log = servers.whole_log(url)
    numbers = [entry["seq"] for entry in log]
    assert numbers[0] > 0 and numbers == sorted(set(numbers)) and len(log) < numbers[-1]
    assert servers.operations(url, after=numbers[40], count=3) == log[41:44]
    assert servers.operations(url, after=0, count=5000) == log[:1000] != log
    assert servers.export(url, after=numbers[-1]) == ("application/jsonlines", "")
    assert servers.export(url, after=0, count=2)[1].count("\n") == 1
    assert "seq" not in servers.operations(url, count=1)[0]  # without `after`, it answers as the older one does

    first = [entry["did"] for entry in log if entry["operation"]["prev"] is None]
    assert sorted(first) == sorted({entry["did"] for entry in log})
    assert set(directory.ids) <= set(first) and len(first) > 5 * known.SIZE
    later = {(entry["operation"]["type"], entry["did"] in directory.ids) for entry in log if entry["operation"]["prev"]}
    assert later >= {("plc_operation", True), ("plc_operation", False), ("plc_tombstone", False)}


def test_bluesky_through_a_login(bluesky, crawl):
    login = known.handle(known.LONER) + bluesky.domain
    database = crawl(bluesky, {"method": "srw"}, {"steps": 5000}, servers.PASSWORD, url=bluesky.pds, login=login)
    check_against_server(bluesky, database)
    assert servers.PASSWORD.encode() not in database.read_bytes()


def test_gitea_draws_its_own_seeds(gitea, crawl):
    database = crawl(gitea, {"method": "srw", "seeds": None}, {"steps": 5000})
    check_against_server(gitea, database)


@pytest.mark.parametrize("account", [known.DELETED, known.OPTED_OUT])
def test_a_seed_that_cannot_be_visited_is_named(server, account, saunter, write_config):
    seed = known.handle(account) + server.domain
    config = write_config(network=server.network, walk={"method": "balanced", "seeds": ["@" + seed]},
                          budget={"steps": 10})
    assert seed in saunter("run", config, status=2, env={"SAUNTER_TOKEN": server.token or ""}).stderr


# {N} is the handle of account N.
REQUESTS = {
    "bluesky": ["xrpc/app.bsky." + path for path in [
        "actor.getProfile?actor={20}", "actor.getProfile?actor={1}", "actor.getProfile?actor={2}",
        "actor.getProfile?actor={3}", "actor.getProfile?actor=@{20}", "actor.getProfiles",
        "actor.getProfiles?actors={20}&actors={1}&actors={20}&actors={4}",
        "actor.getProfiles?" + "&".join(["actors={20}"] * 26),
        "graph.getFollowers?actor={0}", "graph.getFollowers?actor={20}&limit=100", "graph.getFollows?actor={129}",
        "graph.getFollowers?actor={0}&limit=0", "graph.getFollowers?actor={0}&limit=101", "graph.getFollows?actor={1}",
        "graph.getFollows?actor={2}", "graph.getFollows?actor={3}", "graph.getFollows?actor={0}&cursor=junk",
        "graph.getFollows?actor={0}&cursor=a::b", "graph.getFollowers?actor={20}&limit=5", "graph.noSuchMethod"]],
    "gitea": ["api/v1/" + path for path in [
        "users/{20}", "users/{3}", "users/{4}", "users/{5}", "user/20", "users/search?uid=20&limit=1",
        "users/search?uid=9999&limit=1", "users/search?limit=1&page=3", "users/search?limit=1&page=999",
        "users/{0}/followers?limit=50&page=1", "users/{0}/followers?limit=99&page=3", "users/{0}/followers",
        "users/{0}/followers?limit=50&page=9", "users/{3}/followers?limit=50&page=1",
        "users/{5}/followers?limit=50&page=1", "users/{129}/following?limit=50&page=1"]],
}


def outline(url, token):
    """A reply's status, error name, list lengths, and whether it has a cursor."""
    request = urllib.request.Request(url, headers={"Authorization": f"token {token}"} if token else {})
    try:
        reply = urllib.request.urlopen(request, timeout=120)
    except urllib.error.HTTPError as error:
        reply = error
    with reply:
        body = json.load(reply) if "json" in reply.headers["Content-Type"] else {}
    parts = body if isinstance(body, dict) else {"entries": body}
    lengths = {key: len(value) for key, value in parts.items() if isinstance(value, list) and key != "labels"}
    return reply.status, parts.get("error"), lengths if reply.status == 200 else None, "cursor" in parts


def test_our_mock_answers_like_the_real_server(server, mock_server, tmp_path):
    states = {known.DELETED: "missing", known.OPTED_OUT: "opted_out"}
    if server.api == "gitea":
        states[known.PRIVATE] = "private"
    else:
        states |= {known.DEACTIVATED: "deactivated", known.SUSPENDED: "suspended"}
    nodes = [("id", "state")] + [(account, states.get(account, "ok")) for account in range(known.SIZE)]
    edges = [("source", "target")] + sorted(known.follows_without([]))
    for name, table in ("nodes.csv", nodes), ("edges.csv", edges):
        (tmp_path / name).write_text("".join(f"{first},{second}\n" for first, second in table))
    mock = mock_server(server.api, tmp_path)

    def outlines(url, prefix):
        handles = [f"{prefix}{account}{server.domain}" for account in range(known.SIZE)]
        return {path: outline(f"{url}/{path.format(*handles)}", server.token) for path in REQUESTS[server.api]}

    assert outlines(mock.url, "u") == outlines(server.url, "user")
