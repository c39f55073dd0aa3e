"""The peer: fetches the lists named in a file with aiohttp, and either only parses them or also stores them.

Usage: python_crawler.py URL LISTS.json [DATABASE]. Prints its CPU seconds, start-up aside.
"""

import asyncio
import json
import sqlite3
import sys
import time

import aiohttp

FIELDS = "public_metrics,protected,created_at,verified"
SCHEMA = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
CREATE TABLE accounts(id INTEGER PRIMARY KEY, handle, followers, following, posts, created_at, verified, protected,
                      fetched_at);
CREATE TABLE pages(account, direction, cursor, members);
"""


def store(db, account, direction, cursor, users):
    now = int(time.time())
    rows = [(int(user["id"]), user["username"], (counts := user["public_metrics"])["followers_count"],
             counts["following_count"], counts["tweet_count"], user["created_at"], user["verified"], user["protected"],
             now) for user in users]
    with db:
        db.executemany("INSERT OR IGNORE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        db.execute("INSERT INTO pages VALUES (?, ?, ?, ?)",
                   (account, direction, cursor, json.dumps([r[0] for r in rows])))


async def crawl(url, lists, db):
    async def work(session):
        while lists:
            account, direction = lists.pop()
            parameters = {"max_results": 1000, "user.fields": FIELDS}
            while True:
                async with session.get(f"{url}/2/users/{account}/{direction}", params=parameters) as reply:
                    page = json.loads(await reply.read())
                cursor = page["meta"].get("next_token")
                if db:
                    store(db, account, direction, cursor, page.get("data", []))
                if not cursor:
                    break
                parameters["pagination_token"] = cursor

    async with aiohttp.ClientSession(headers={"Authorization": "Bearer bench"}) as session:
        await asyncio.gather(*(work(session) for _ in range(16)))


def main(url, lists_file, database=None):
    with open(lists_file) as file:
        lists = json.load(file)
    db = sqlite3.connect(database) if database else None
    began = time.process_time()
    if db:
        db.executescript(SCHEMA)
    asyncio.run(crawl(url, lists, db))
    if db:
        db.close()
    print(time.process_time() - began)


if __name__ == "__main__":
    main(*sys.argv[1:])
