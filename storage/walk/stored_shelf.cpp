#include "storage/walk/stored_shelf.hpp"

#include <algorithm>
#include <stdexcept>

namespace saunter {

StoredShelf::StoredShelf(SQLite::Database& db)
    : select_(db, "SELECT bytes FROM shelf WHERE label = ? AND length(bytes) = ?"),
      insert_(db, "INSERT INTO shelf VALUES (?, ?)") {}

void StoredShelf::put(std::uint64_t label, std::span<const std::byte> block) {
  unsaved_[label].assign(block.begin(), block.end());
}

void StoredShelf::get(std::uint64_t label, std::span<std::byte> block) {
  if (const auto waiting = unsaved_.find(label); waiting != unsaved_.end()) {
    std::ranges::copy(waiting->second, block.begin());
    return;
  }
  bool found = false;
  select_.with(label, block.size()).each_row([&](const Sql& row) {
    std::ranges::copy(row.bytes(0), block.begin());
    found = true;
  });
  if (!found) throw std::runtime_error("a part of the walk's checkpoint is missing");
}

void StoredShelf::write_unsaved() {
  for (const auto& [label, block] : unsaved_) insert_.with(label, block).run();
}

}  // namespace saunter
