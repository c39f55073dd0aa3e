#include "storage/sqlite/side_descriptor.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <vector>

namespace saunter {
namespace {

std::vector<int>& idle_descriptors() {
  thread_local std::vector<int> idle;
  return idle;
}

}  // namespace

SideDescriptor::SideDescriptor(const std::filesystem::path& file, int mode) {
  struct stat wanted{};
  if (::stat(file.c_str(), &wanted) != 0 || !S_ISREG(wanted.st_mode)) return;
  std::erase_if(idle_descriptors(), [&](int idle) {
    struct stat its{};
    if (::fstat(idle, &its) != 0 || its.st_nlink == 0) {
      ::close(idle);
      return true;
    }
    const bool serves = descriptor_ < 0 && its.st_dev == wanted.st_dev && its.st_ino == wanted.st_ino &&
                        (::fcntl(idle, F_GETFL) & O_ACCMODE) == mode;
    if (serves) descriptor_ = idle;
    return serves;
  });
  if (descriptor_ < 0) descriptor_ = ::open(file.c_str(), mode | O_CLOEXEC);
}

SideDescriptor::~SideDescriptor() {
  if (descriptor_ < 0) return;
  struct flock all{.l_type = F_UNLCK};
  ::fcntl(descriptor_, F_OFD_SETLK, &all);
  idle_descriptors().push_back(descriptor_);
}

bool SideDescriptor::lock(off_t byte, bool wanted) const {
  struct flock range{.l_type = static_cast<short>(wanted ? F_WRLCK : F_UNLCK), .l_start = byte, .l_len = 1};
  return ::fcntl(descriptor_, F_OFD_SETLK, &range) == 0;
}

std::optional<pid_t> SideDescriptor::holder(off_t byte) const {
  struct flock range{.l_type = F_RDLCK, .l_start = byte, .l_len = 1};
  if (::fcntl(descriptor_, F_OFD_GETLK, &range) != 0 || range.l_type == F_UNLCK) return std::nullopt;
  return range.l_pid;
}

}  // namespace saunter
