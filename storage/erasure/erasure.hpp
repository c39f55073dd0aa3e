#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "storage/erasure/id_hasher.hpp"
#include "storage/erasure/identify.hpp"

namespace saunter {

// Recognises the accounts that opted out, are excluded or were forgotten.
class AnonymousIds {
 public:
  explicit AnonymousIds(const SQLite::Database& db);
  bool contains(std::string_view id) const { return marks_.contains(hash_id_(id)); }

 private:
  IdHasher hash_id_;
  std::set<std::uint64_t> marks_;
};

// Migrates the database, erases the accounts, bars those that are not stored, and empties the findings. Hold the
// crawl's lock.
void erase_accounts(SQLite::Database& db, const Identified& found);
// How often that has run. What was read before it must not be written after it.
std::int64_t count_erasures(const SQLite::Database& db);
// Its name must then be free to leave the config. Seeds that no walker needed are not known as seeds.
bool may_have_erased_a_seed(const SQLite::Database& db);

// Whether an account has been erased since the last wipe.
bool may_keep_traces(const SQLite::Database& db);
// Rewrites the file, so that no free page or log keeps a trace. Returns what hindered that, if anything did.
std::optional<std::string> wipe_free_space(SQLite::Database& db);

}  // namespace saunter
