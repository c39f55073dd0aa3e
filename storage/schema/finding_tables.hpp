#pragma once

namespace saunter {

// What is worked out from the cache, and what the user adds to it.
inline constexpr const char* finding_tables = R"sql(
-- One row, once the walk has been weighed.
CREATE TABLE weighing(
  weighed_at INTEGER NOT NULL,
  visits INTEGER NOT NULL,   -- how much of the walk the weights cover
  accounts INTEGER NOT NULL,
  verdict INTEGER NOT NULL,
  advice TEXT NOT NULL       -- a sentence on each line
);

-- An account's replicate weights are two characters each (see packed_weights.hpp), in units of scale / 2^shift.
CREATE TABLE weighted(account INTEGER PRIMARY KEY, weight REAL NOT NULL, shift INTEGER NOT NULL, packed TEXT NOT NULL);
CREATE TABLE replicate(replicate INTEGER PRIMARY KEY, scale REAL NOT NULL);

CREATE TABLE estimates(statistic TEXT NOT NULL UNIQUE, value REAL, low REAL, high REAL, ess REAL, verdict TEXT NOT NULL);
CREATE TABLE follower_ccdf(at_least INTEGER PRIMARY KEY, share REAL NOT NULL, low REAL, high REAL);

-- The accounts drawn for labelling. They keep the weights and the verdict of that moment, since accounts that the
-- crawl meets later had no chance to be drawn.
CREATE TABLE draw(
  weighed_at INTEGER NOT NULL,
  visits INTEGER NOT NULL,
  accounts INTEGER NOT NULL,
  verdict INTEGER NOT NULL,
  advice TEXT NOT NULL,
  asked INTEGER NOT NULL,
  seed INTEGER NOT NULL
);
CREATE TABLE drawn(
  account INTEGER PRIMARY KEY,
  place INTEGER NOT NULL,    -- its row in the sheet
  chance REAL NOT NULL,
  weight REAL NOT NULL,
  shift INTEGER NOT NULL,
  packed TEXT NOT NULL
);
CREATE TABLE label_column(place INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE COLLATE NOCASE);
CREATE TABLE label(account INTEGER NOT NULL, place INTEGER NOT NULL, value NOT NULL, PRIMARY KEY(account, place))
  WITHOUT ROWID;
)sql";

}  // namespace saunter
