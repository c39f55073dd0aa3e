#include "storage/schema/second_format.hpp"

#include <array>
#include <vector>

#include "storage/walk/checkpoint.hpp"

namespace saunter {
namespace {

// The checkpoint of a USDE crawl, in terms that no later change to the walk can alter.
class UsdeCheckpoint {
 public:
  void read_first_format(Archive& archive) {
    unchanged_start(archive);
    archive(visited_, queue_, ended_, comebacks_);
    for (Bits& row : rows_) {
      std::vector<std::uint32_t> directory;
      std::uint32_t ones = 0;
      archive(row.words, directory, directory, row.size, ones);
    }
  }

  void write_second_format(Archive& archive) {
    std::vector<std::uint32_t> first_taken;
    std::vector<std::array<std::uint32_t, 5>> rest;
    for (const auto& [account, first, last_held, share, stay, scale] : visited_) {
      first_taken.push_back(first);
      rest.push_back({account, last_held, share, stay, scale});
    }
    std::vector<std::uint64_t> shelved;
    unchanged_start(archive);
    archive(first_taken, rest, queue_, shelved, ended_, shelved, comebacks_);
    for (Bits& row : rows_) archive(row.words, row.size);
  }

 private:
  struct Bits {
    std::vector<std::uint64_t> words;
    std::uint32_t size = 0;
  };

  void unchanged_start(Archive& archive) {
    archive(review_and_rounds_, exhaustion_, starts_[0], starts_[1], positions_, rounds_, places_);
  }

  std::array<std::byte, 50> review_and_rounds_{};
  std::vector<char> exhaustion_;
  std::array<std::vector<std::uint32_t>, 2> starts_;
  std::vector<std::uint32_t> positions_, places_;
  std::uint64_t rounds_ = 0;
  std::vector<std::array<std::uint32_t, 6>> visited_;
  std::vector<std::uint64_t> queue_, ended_, comebacks_;
  std::array<Bits, 2> rows_;
};

}  // namespace

void migrate_to_second_format(SQLite::Database& db) {
  db.exec("CREATE TABLE shelf(label INTEGER PRIMARY KEY, bytes BLOB NOT NULL)");
  constexpr const char* is_usde =
      "SELECT count(*) FROM meta WHERE name = 'crawl' AND json_extract(value, '$.plan.method') = 5";
  if (db.execAndGet(is_usde).getInt() == 0) return;
  UsdeCheckpoint checkpoint;
  if (read_checkpoint(db, [&](Archive& old) { checkpoint.read_first_format(old); }) == 0) return;
  write_checkpoint(db, [&](Archive& fresh) { checkpoint.write_second_format(fresh); });
}

}  // namespace saunter
