"""Starts and seeds the real servers, and reads them with a client that shares no code with saunter."""

import contextlib
import itertools
import json
import os
import shutil
import subprocess
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path

import known_graph as known

PASSWORD = "a-password-for-tests"
# A built checkout of github.com/did-method-plc/did-method-plc, whose server is newer than any on npm.
PLC_CHECKOUT = os.environ.get("SAUNTER_REAL_PLC")


def installed(path):
    return Path(os.environ["SAUNTER_REAL_DIR"]) / path


def fetch(url, method="GET", body=None, headers=None, **query):
    request = urllib.request.Request(
        url + ("?" + urllib.parse.urlencode(query) if query else ""),
        data=None if body is None else json.dumps(body).encode(),
        headers={"Content-Type": "application/json", **(headers or {})},
        method=method,
    )
    with urllib.request.urlopen(request, timeout=120) as reply:
        return json.loads(reply.read() or "null")


@contextlib.contextmanager
def folder_of(user):
    with tempfile.TemporaryDirectory(dir=installed("")) as folder:
        shutil.chown(folder, user)
        yield Path(folder)


@contextlib.contextmanager
def running(command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_for(probe):
    for _ in range(240):
        with contextlib.suppress(OSError, subprocess.CalledProcessError):
            return probe()
        time.sleep(0.5)
    raise TimeoutError("the server did not start")


class Bluesky:
    api = "bluesky"
    url = "http://127.0.0.1:2584"
    pds = "http://127.0.0.1:2583"
    directory = "http://127.0.0.1:2582"  # runs only with PLC_CHECKOUT
    older_directory = "http://127.0.0.1:2581"
    empty_directory = "http://127.0.0.1:2580"
    network = {"api": api, "url": url, "directory_url": directory if PLC_CHECKOUT else older_directory}
    token = None
    organisation = None
    domain = ".test"
    unlisted = {known.DEACTIVATED, known.SUSPENDED, known.DELETED}

    def __init__(self, dids, services):
        self.ids = dids
        self.staff = {did: did for did in services}  # accounts that the servers made for themselves

    def counts(self, account):
        return self.counts_of(self.ids[account])

    def counts_of(self, actor):
        profile = fetch(f"{self.url}/xrpc/app.bsky.actor.getProfile", actor=actor)
        return profile["followersCount"], profile["followsCount"]

    def listed(self, account, direction):
        method, key = ("getFollowers", "followers") if direction == "followers" else ("getFollows", "follows")
        page = {"cursor": ""}
        while "cursor" in page:
            page = fetch(f"{self.url}/xrpc/app.bsky.graph.{method}", actor=self.ids[account], cursor=page["cursor"])
            yield from (entry["did"] for entry in page[key])


def export(directory, **query):
    """A directory's content type and body for one page of its log."""
    with urllib.request.urlopen(f"{directory}/export?{urllib.parse.urlencode(query)}", timeout=120) as reply:
        return reply.headers["Content-Type"], reply.read().decode()


def operations(directory, **query):
    return [json.loads(line) for line in export(directory, **query)[1].splitlines()]


def whole_log(directory):
    log = []
    while page := operations(directory, after=log[-1]["seq"] if log else 0):
        log += page
    return log


@contextlib.contextmanager
def bluesky():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    plan = {
        "handles": [known.handle(account) + ".test" for account in range(known.SIZE)],
        "password": PASSWORD,
        "follows": known.follows(),
        "blocks": [(known.BLOCKER, known.BLOCKED)],
        "deactivated": known.DEACTIVATED,
        "suspended": known.SUSPENDED,
        "deleted": known.DELETED,
        "opted_out": known.OPTED_OUT,
        "directory": Bluesky.directory if PLC_CHECKOUT else None,
        "junk_before": [10, 11, 60, 100, known.LONER] if PLC_CHECKOUT else [],
        "junk_in_a_burst": 150,
        "later_operations": [known.HUB] * 5 + list(range(0, known.SIZE, 3)),
    }
    # Nothing connects to Redis, but its address must be set.
    settings = {"DB_POSTGRES_URL": "postgresql://postgres@127.0.0.1:5433/postgres", "REDIS_HOST": "127.0.0.1:6380"}
    script = shutil.copy(Path(__file__).with_name("bluesky.mjs"), installed("bluesky"))
    with contextlib.ExitStack() as stack:
        data = stack.enter_context(folder_of("postgres"))
        as_postgres = {"user": "postgres", "group": "postgres", "cwd": data}
        subprocess.run([programs / "initdb", "-N", "-A", "trust", "-E", "UTF8", "-D", data], check=True, **as_postgres)
        database = [programs / "postgres", "-D", data, "-p", "5433", "-h", "127.0.0.1", "-k", data, "-F"]
        stack.enter_context(running(database, **as_postgres))
        wait_for(lambda: subprocess.run([programs / "pg_isready", "-h", data, "-p", "5433"], check=True, **as_postgres))

        scratch = stack.enter_context(folder_of("root"))

        def sql(statement):
            command = [programs / "psql", "-Atc", statement, settings["DB_POSTGRES_URL"]]
            return subprocess.check_output(command, text=True).strip()

        if PLC_CHECKOUT:
            program = [installed("tools/bin/node"), Path(PLC_CHECKOUT).resolve() / "packages/server/dist/bin.js"]
            stack.enter_context(running(
                program, cwd=scratch, env={"DATABASE_URL": settings["DB_POSTGRES_URL"], "PORT": "2582"}))
            wait_for(lambda: fetch(f"{Bluesky.directory}/_health"))
        node = stack.enter_context(running(
            [installed("tools/bin/node"), script], env={**os.environ, **settings, "TMPDIR": str(scratch)},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        json.dump(plan, node.stdin)
        node.stdin.close()
        server = Bluesky(**json.loads(node.stdout.readline()))
        if PLC_CHECKOUT:
            while sql("SELECT count(*) FROM operations WHERE seq IS NULL") != "0":
                time.sleep(0.1)
            # The protocol allows gaps, but a server that never failed has none. This one is longer than a page.
            sql("UPDATE operations SET seq = seq + 2500 WHERE seq > 700")
        yield server


GITEA_SETTINGS = """
WORK_PATH = {folder}
RUN_USER = nobody
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3300
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[log]
LEVEL = Error
"""


class Gitea:
    api = "gitea"
    url = "http://127.0.0.1:3300"
    network = {"api": api, "url": url}
    domain = ""
    unlisted = {known.DELETED, known.PRIVATE}

    def __init__(self, admin_token):
        self.admin_token = admin_token
        self.token = None  # of an ordinary user
        self.ids = []
        self.staff = {}  # the names of the administrator and that user, by id
        self.organisation = None

    def change(self, method, path, body=None, sudo=None):
        headers = {"Authorization": f"token {self.admin_token}"}
        if sudo is not None:
            headers["Sudo"] = known.handle(sudo)
        return fetch(f"{self.url}/api/v1/{path}", method, body, headers)

    def read(self, path, **query):
        return fetch(f"{self.url}/api/v1/{path}", headers={"Authorization": f"token {self.token}"}, **query)

    def seed(self):
        self.staff = {str(self.read(f"users/{name}")["id"]): name for name in ("boss", "researcher")}
        for name in map(known.handle, range(known.SIZE)):
            user = {"username": name, "email": f"{name}@example.com", "password": PASSWORD}
            self.ids.append(str(self.change("POST", "admin/users", {**user, "must_change_password": False})["id"]))
        for follower, followed in known.follows():
            self.change("PUT", f"user/following/{known.handle(followed)}", sudo=follower)
        self.organisation = str(self.change("POST", "orgs", {"username": "club"})["id"])
        for follower in (known.HUB, 20, 21):
            self.change("PUT", "user/following/club", sudo=follower)

        self.change("PUT", f"user/blocks/{known.handle(known.BLOCKED)}", sudo=known.BLOCKER)
        self.change("DELETE", f"admin/users/{known.handle(known.DELETED)}")
        for account, edit in [
            (known.DEACTIVATED, {"active": False}),
            (known.SUSPENDED, {"prohibit_login": True}),
            (known.OPTED_OUT, {"visibility": "limited"}),
            (known.PRIVATE, {"visibility": "private"}),
        ]:
            name = known.handle(account)
            self.change("PATCH", f"admin/users/{name}", {"login_name": name, "source_id": 0, **edit})

    def counts(self, account):
        return self.counts_of(known.handle(account))

    def counts_of(self, name):
        profile = self.read(f"users/{name}")
        return profile["followers_count"], profile["following_count"]

    def listed(self, account, direction):
        pages = (self.read(f"users/{known.handle(account)}/{direction}", page=n, limit=30) for n in itertools.count(1))
        return [str(entry["id"]) for page in itertools.takewhile(bool, pages) for entry in page]


@contextlib.contextmanager
def gitea():
    with folder_of("nobody") as folder:
        (folder / "app.ini").write_text(GITEA_SETTINGS.format(folder=folder))
        shutil.chown(folder / "app.ini", "nobody")
        program = [installed("tools/bin/gitea"), "-c", folder / "app.ini"]
        as_nobody = {"user": "nobody", "group": "nogroup", "cwd": folder,
                     "env": {**os.environ, "HOME": str(folder), "USER": "nobody"}}

        def command(line):
            return subprocess.check_output(program + line.split(), text=True, **as_nobody).strip()

        def token_of_new_user(name, scopes, flags=""):
            command(f"admin user create --username {name} --password {PASSWORD} --email {name}@example.com "
                    f"--must-change-password=false {flags}")
            return command(f"admin user generate-access-token -u {name} --scopes {scopes} --raw")

        command("migrate")
        server = Gitea(token_of_new_user("boss", "all", "--admin"))
        server.token = token_of_new_user("researcher", "read:user")
        with running(program + ["web"], **as_nobody):
            wait_for(lambda: server.read("user"))
            server.seed()
            yield server
