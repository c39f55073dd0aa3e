#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

namespace saunter {

// A descriptor of a file that SQLite may have open. Closing it would drop all of SQLite's locks on that file in this
// process, so it is kept for the next user instead, until the file is deleted.
class SideDescriptor {
 public:
  // `mode` is O_RDONLY or O_RDWR. `get` gives -1 if the file cannot be opened.
  SideDescriptor(const std::filesystem::path& file, int mode);
  ~SideDescriptor();
  SideDescriptor(const SideDescriptor&) = delete;
  SideDescriptor& operator=(const SideDescriptor&) = delete;

  int get() const { return descriptor_; }
  // Takes or drops the lock on one byte. False if another has it.
  bool lock(off_t byte, bool wanted = true) const;
  // Whoever else has a write lock on that byte. The process id is 0 or less where the system does not tell it.
  std::optional<pid_t> holder(off_t byte) const;

 private:
  int descriptor_ = -1;
};

}  // namespace saunter
