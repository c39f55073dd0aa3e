#pragma once

#include <sys/types.h>

#include <filesystem>

namespace saunter {

// A file beside its target, which replaces the target when it is whole. Otherwise it is removed, however the program
// ends: a small process waits for that.
class DraftFile {
 public:
  explicit DraftFile(const std::filesystem::path& target);
  ~DraftFile();
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  int lifeline_ = -1;  // the sweeper acts when this is closed
  pid_t sweeper_ = -1;
};

// For the failure that `errno` names.
[[noreturn]] void fail_to_write(const std::filesystem::path& target);

}  // namespace saunter
