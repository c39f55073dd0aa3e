#pragma once

#include <filesystem>
#include <string>

#include "storage/sqlite/side_descriptor.hpp"

namespace saunter {

// Held by whoever may change the cache: the daemon, or `forget`. It lies on the database itself, so it goes wherever
// the data goes, and it ends with its process, however that dies.
class CrawlLock {
 public:
  // Throws UsageError if another process holds it.
  explicit CrawlLock(const std::filesystem::path& database);
  ~CrawlLock();
  CrawlLock(const CrawlLock&) = delete;
  CrawlLock& operator=(const CrawlLock&) = delete;

  static bool is_held(const std::filesystem::path& database);

  // Whether a program that this one did not start has SQLite's write lock now. If so, `is_kept_waiting` shows it to
  // onlookers until `note_written`, since the database cannot.
  bool finds_other_writer();
  void note_written();
  static bool is_kept_waiting(const std::filesystem::path& database);

  // Keeps some disk space beside the database, so that replies that are paid for can be saved when the disk fills up.
  void hold_space() const;
  void release_space() const;

 private:
  std::string name_;  // of the database, without links
  SideDescriptor data_;
  int space_ = -1;
  bool kept_waiting_ = false;
};

}  // namespace saunter
