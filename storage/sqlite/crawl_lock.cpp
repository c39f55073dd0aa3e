#include "storage/sqlite/crawl_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <tuple>

#include "base/errors.hpp"

namespace saunter {
namespace {

// A file of its own, since closing any descriptor of the database would drop SQLite's locks on it.
std::string lock_file(const std::filesystem::path& database) {
  return std::filesystem::weakly_canonical(database).string() + "-lock";
}

}  // namespace

CrawlLock::CrawlLock(const std::filesystem::path& database)
    : descriptor_(::open(lock_file(database).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644)) {
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + lock_file(database));
  struct flock whole_file{.l_type = F_WRLCK};
  if (::fcntl(descriptor_, F_OFD_SETLK, &whole_file) == 0) return;
  ::close(descriptor_);
  throw UsageError(fmt::format("another saunter is already running on {}; stop it first", database.string()));
}

CrawlLock::~CrawlLock() {
  release_space();
  ::close(descriptor_);
}

// Neither can do more than try: a crawl works without the space.
void CrawlLock::hold_space() const {
  constexpr std::uint64_t wanted = 8 << 20;
  struct statvfs disk{};
  if (::fstatvfs(descriptor_, &disk) != 0) return;
  const auto bytes = static_cast<off_t>(std::min<std::uint64_t>(wanted, disk.f_bavail * disk.f_frsize / 4));
  std::ignore = ::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, bytes);
}

void CrawlLock::release_space() const { std::ignore = ::ftruncate(descriptor_, 0); }

bool CrawlLock::is_held(const std::filesystem::path& database) {
  const int descriptor = ::open(lock_file(database).c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  struct flock whole_file{.l_type = F_RDLCK};
  const bool held = ::fcntl(descriptor, F_OFD_GETLK, &whole_file) == 0 && whole_file.l_type != F_UNLCK;
  ::close(descriptor);
  return held;
}

}  // namespace saunter
