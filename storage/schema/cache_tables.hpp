#pragma once

namespace saunter {

// What the daemon writes. States, directions and moves are the numbers of their enumerations; times are Unix seconds.
inline constexpr const char* cache_tables = R"sql(
CREATE TABLE meta(name TEXT PRIMARY KEY, value) WITHOUT ROWID;

-- The only table with ids or text from the network. An anonymous account has just key, state and mark.
CREATE TABLE account(
  key INTEGER PRIMARY KEY,
  id TEXT,
  followers INTEGER,         -- null until a reply has stated the counts; then frozen
  following INTEGER,
  state INTEGER NOT NULL,    -- as its profile shows
  refusal INTEGER,           -- the state that it proved to be in when its lists were asked for
  mark INTEGER,              -- the keyed hash of an anonymous account's id
  handle TEXT,
  fetched_at INTEGER,
  created_at INTEGER,
  posts INTEGER,
  verified INTEGER,
  protected INTEGER,
  fields TEXT                -- a JSON array, in the order of the crawl's network.fields
);

-- A list that is not yet asked for has no row.
CREATE TABLE list(
  account INTEGER NOT NULL,
  direction INTEGER NOT NULL,
  outcome INTEGER,           -- null while it is being fetched; then ok, or the state that ended it
  length INTEGER NOT NULL,   -- entries served so far, with any that were omitted
  cursor TEXT,
  restarts INTEGER NOT NULL,
  PRIMARY KEY(account, direction)
) WITHOUT ROWID;

-- Pages of a list ascend by rowid. An account can recur on a later page.
CREATE TABLE page(account INTEGER NOT NULL, direction INTEGER NOT NULL, members TEXT NOT NULL);  -- JSON array of keys
CREATE INDEX page_by_list ON page(account, direction);

-- The positions of the id space that uniform draws have tried: the account there, or null. A position is often an id,
-- so it is stored as a mark.
CREATE TABLE probe(position INTEGER PRIMARY KEY, account INTEGER);

CREATE TABLE seed(place INTEGER PRIMARY KEY, account INTEGER NOT NULL);

-- Visits in the order (step, walker): number first + i is that of step (first + i) / walkers.
CREATE TABLE visit_block(
  first INTEGER PRIMARY KEY,
  visits TEXT NOT NULL,      -- JSON array of 8 * key + move
  refusals TEXT NOT NULL     -- JSON array: i, key, i, key...
);

CREATE TABLE checkpoint(part INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
CREATE TABLE shelf(label INTEGER PRIMARY KEY, bytes BLOB NOT NULL);

CREATE TABLE spending(
  phase TEXT NOT NULL,
  endpoint TEXT NOT NULL,
  queries INTEGER NOT NULL,
  cache_hits INTEGER NOT NULL,
  requests INTEGER NOT NULL,
  records INTEGER NOT NULL,
  micros INTEGER NOT NULL,   -- millionths of a dollar
  PRIMARY KEY(phase, endpoint)
) WITHOUT ROWID;

-- Each time the daemon ran. The gaps are downtime.
CREATE TABLE run(started_at INTEGER NOT NULL, last_seen_at INTEGER NOT NULL, version TEXT NOT NULL);
)sql";

}  // namespace saunter
