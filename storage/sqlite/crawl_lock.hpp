#pragma once

#include <filesystem>

namespace saunter {

// Held by whoever may change the cache: the daemon, or `forget`. It ends with its process, however that dies.
class CrawlLock {
 public:
  // Throws UsageError if another process holds it.
  explicit CrawlLock(const std::filesystem::path& database);
  ~CrawlLock();
  CrawlLock(const CrawlLock&) = delete;
  CrawlLock& operator=(const CrawlLock&) = delete;

  static bool is_held(const std::filesystem::path& database);

  // Keeps some disk space in the lock file, so that replies that are paid for can be saved when the disk fills up.
  void hold_space() const;
  void release_space() const;

 private:
  int descriptor_;
};

}  // namespace saunter
