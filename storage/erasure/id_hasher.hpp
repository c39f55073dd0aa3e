#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "sampling/graph/account.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

// SipHash of an id under the database's own random key. It recognises an account without naming it. A row of
// `account` that has this as its `mark`, an anonymous state and no id keeps that account from being stored again.
class IdHasher {
 public:
  explicit IdHasher(const SQLite::Database& db);
  static void create_key(SQLite::Database& db);
  // The key as text, for other uses of a secret that a crawl and its copies share.
  static std::string secret_of(const SQLite::Database& db) { return read_meta(db, "mark_key").value(); }

  std::uint64_t operator()(std::string_view id) const;

 private:
  std::array<unsigned char, 16> key_{};
};

// Reduces an account's row to its key, its mark and an anonymous state, deletes its own lists, and notes
// that the file needs a wipe.
void erase_account(SQLite::Database& db, AccountKey account, AccountState state, std::uint64_t mark);

}  // namespace saunter
