#pragma once

#include <map>
#include <vector>

#include "sampling/walks/shelf.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {

// The table `shelf`. A block waits in memory until a checkpoint has saved it.
class StoredShelf final : public Shelf {
 public:
  explicit StoredShelf(SQLite::Database& db);

  void put(std::uint64_t label, std::span<const std::byte> block) override;
  void get(std::uint64_t label, std::span<std::byte> block) override;

  // Call the first within the checkpoint's transaction, and the second once that has committed.
  void write_unsaved();
  void mark_saved() { unsaved_.clear(); }

 private:
  std::map<std::uint64_t, std::vector<std::byte>> unsaved_;
  Sql select_;
  Sql insert_;
};

}  // namespace saunter
