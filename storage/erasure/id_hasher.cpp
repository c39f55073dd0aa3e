#include "storage/erasure/id_hasher.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include <bit>
#include <stdexcept>

namespace saunter {

IdHasher::IdHasher(const SQLite::Database& db) {
  const std::string hex = read_meta(db, "mark_key").value_or("");
  if (hex.size() != 2 * key_.size() ||
      sodium_hex2bin(key_.data(), key_.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) != 0) {
    throw std::runtime_error("the database has lost its hash key");
  }
}

void IdHasher::create_key(SQLite::Database& db) {
  db.exec(fmt::format("INSERT INTO meta VALUES ('mark_key', hex(randomblob({})))", crypto_shorthash_KEYBYTES));
}

std::uint64_t IdHasher::operator()(std::string_view id) const {
  std::array<unsigned char, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), reinterpret_cast<const unsigned char*>(id.data()), id.size(), key_.data());
  return std::bit_cast<std::uint64_t>(hash);
}

void erase_account(SQLite::Database& db, AccountKey account, AccountState state, std::uint64_t mark) {
  db.exec(
      fmt::format("INSERT OR IGNORE INTO meta SELECT 'traces', 1 FROM account WHERE key = {0} AND id IS NOT NULL;"
                  "REPLACE INTO account(key, state, mark) VALUES ({0}, {1}, {2});"
                  "DELETE FROM list WHERE account = {0}; DELETE FROM page WHERE account = {0}",
                  index_of(account), static_cast<int>(state), static_cast<std::int64_t>(mark)));
}

}  // namespace saunter
