#pragma once

#include <filesystem>

#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

enum class Durability : std::uint8_t {
  power_loss,  // every commit waits for the disk
  crash,       // enough where nothing is paid for
};

// A database that this process alone may crawl into.
struct CrawlFile {
  // Creates or migrates it if need be. Throws UsageError if it is foreign, newer, in use, or on a network file system.
  CrawlFile(const std::filesystem::path& file, Durability durability);

  // Fills an empty cache from another crawl's. Does nothing if that has been done before.
  void reuse(const std::filesystem::path& old);
  // Indexes the ids for queries, and leaves one file that needs no write access to be read.
  void seal();

  bool has_accounts() const;
  std::int64_t bytes() const;
  // For a config that has changed before anything rests on them.
  void drop_probes();
  // The address that the responses of `reuse` came from. It is given once.
  std::optional<std::string> take_reused_url();
  void drop_seeds();

  std::filesystem::path path;
  SQLite::Database db;
  CrawlLock lock;
};

// Whether the disk, rather than the program or the file, is at fault.
bool is_disk_trouble(const SQLite::Exception& error);
std::string disk_trouble_text(const std::filesystem::path& file, const SQLite::Exception& error);

}  // namespace saunter
