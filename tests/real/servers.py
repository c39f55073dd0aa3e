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
    token = None
    organisation = None
    domain = ".test"
    unlisted = {known.DEACTIVATED, known.SUSPENDED, known.DELETED}

    def __init__(self, dids):
        self.ids = dids

    def counts(self, account):
        profile = fetch(f"{self.url}/xrpc/app.bsky.actor.getProfile", actor=self.ids[account])
        return profile["followersCount"], profile["followsCount"]

    def listed(self, account, direction):
        method, key = ("getFollowers", "followers") if direction == "followers" else ("getFollows", "follows")
        page = {"cursor": ""}
        while "cursor" in page:
            page = fetch(f"{self.url}/xrpc/app.bsky.graph.{method}", actor=self.ids[account], cursor=page["cursor"])
            yield from (entry["did"] for entry in page[key])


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
        node = stack.enter_context(running(
            [installed("tools/bin/node"), script], env={**os.environ, **settings, "TMPDIR": str(scratch)},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        json.dump(plan, node.stdin)
        node.stdin.close()
        yield Bluesky(json.loads(node.stdout.readline()))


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
    domain = ""
    unlisted = {known.DELETED, known.PRIVATE}

    def __init__(self, admin_token):
        self.admin_token = admin_token
        self.token = None  # of an ordinary user
        self.ids = []
        self.organisation = None

    def change(self, method, path, body=None, sudo=None):
        headers = {"Authorization": f"token {self.admin_token}"}
        if sudo is not None:
            headers["Sudo"] = known.handle(sudo)
        return fetch(f"{self.url}/api/v1/{path}", method, body, headers)

    def read(self, path, **query):
        return fetch(f"{self.url}/api/v1/{path}", headers={"Authorization": f"token {self.token}"}, **query)

    def seed(self):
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
        profile = self.read(f"users/{known.handle(account)}")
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
