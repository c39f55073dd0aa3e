#include "storage/walk/checkpoint.hpp"

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>

#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

constexpr std::size_t part_bytes = 1 << 20;

class CheckpointWriter final : public Archive {
 public:
  explicit CheckpointWriter(SQLite::Database& db) : insert_(db, "INSERT INTO checkpoint(bytes) VALUES (?)") {}
  bool restoring() const override { return false; }

  std::size_t flush() {
    if (part_.empty()) return total_;
    insert_.with(part_).run();
    total_ += part_.size();
    part_.clear();
    return total_;
  }

 private:
  void transfer_bytes(std::span<std::byte> bytes) override {
    while (!bytes.empty()) {
      const auto piece = bytes.first(std::min(bytes.size(), part_bytes - part_.size()));
      part_.insert(part_.end(), piece.begin(), piece.end());
      bytes = bytes.subspan(piece.size());
      if (part_.size() == part_bytes) flush();
    }
  }

  Sql insert_;
  std::vector<std::byte> part_;
  std::size_t total_ = 0;
};

class CheckpointReader final : public Archive {
 public:
  explicit CheckpointReader(const SQLite::Database& db) : select_(db, "SELECT bytes FROM checkpoint ORDER BY part") {}
  bool restoring() const override { return true; }

  bool has_more() {
    if (!part_.empty()) return true;
    if (!select_.next()) return false;
    part_ = select_.bytes(0);
    total_ += part_.size();
    return true;
  }
  std::size_t total() const { return total_; }

 private:
  void transfer_bytes(std::span<std::byte> bytes) override {
    while (!bytes.empty()) {
      if (!has_more()) throw std::runtime_error("the walk's checkpoint is cut short");
      const std::size_t size = std::min(bytes.size(), part_.size());
      std::memcpy(bytes.data(), part_.data(), size);
      bytes = bytes.subspan(size);
      part_ = part_.subspan(size);
    }
  }

  Sql select_;
  std::span<const std::byte> part_;
  std::size_t total_ = 0;
};

}  // namespace

std::size_t write_checkpoint(SQLite::Database& db, const Archivable& state) {
  db.exec("DELETE FROM checkpoint");
  CheckpointWriter writer(db);
  state(writer);
  return writer.flush();
}

std::size_t read_checkpoint(const SQLite::Database& db, const Archivable& state) {
  CheckpointReader reader(db);
  if (!reader.has_more()) return 0;
  state(reader);
  if (reader.has_more()) throw std::runtime_error("the walk's checkpoint does not fit this walk");
  return reader.total();
}

}  // namespace saunter
