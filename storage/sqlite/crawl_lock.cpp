#include "storage/sqlite/crawl_lock.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/statvfs.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <system_error>
#include <tuple>
#include <utility>

#include "base/errors.hpp"

namespace saunter {
namespace {

// SQLite locks the 512 bytes from 2^30, and stores nothing in their page (sqlite.org/fileformat.html, 1.4).
constexpr off_t crawl_byte = (1 << 30) + 512;
constexpr off_t waiting_byte = crawl_byte + 1;
// In the -shm file (sqlite.org/walformat.html, 2.3).
constexpr off_t sqlite_writer_byte = 120;

bool is_our_child(pid_t process) {
  siginfo_t ignored{};
  return process > 0 && ::waitid(P_PID, static_cast<id_t>(process), &ignored, WEXITED | WNOHANG | WNOWAIT) == 0;
}

}  // namespace

CrawlLock::CrawlLock(const std::filesystem::path& database)
    : name_(std::filesystem::weakly_canonical(database)), data_(name_, O_RDWR) {
  if (data_.get() < 0) throw std::system_error(errno, std::generic_category(), "cannot write " + name_);
  if (data_.lock(crawl_byte)) {
    space_ = ::open((name_ + "-lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    if (space_ < 0) throw std::system_error(errno, std::generic_category(), "cannot create " + name_ + "-lock");
    // A daemon of release 0.2.0 knows only this lock.
    struct flock whole_file{.l_type = F_WRLCK};
    if (::fcntl(space_, F_OFD_SETLK, &whole_file) == 0) return;
    ::close(space_);
  }
  throw UsageError(fmt::format("another saunter is already running on {}; stop it first", database.string()));
}

CrawlLock::~CrawlLock() {
  release_space();
  ::close(space_);
}

bool CrawlLock::is_held(const std::filesystem::path& database) {
  return SideDescriptor{database, O_RDONLY}.holder(crawl_byte) ||
         SideDescriptor{std::filesystem::weakly_canonical(database) += "-lock", O_RDONLY}.holder(0);
}

bool CrawlLock::finds_other_writer() {
  const auto writer = SideDescriptor{name_ + "-shm", O_RDONLY}.holder(sqlite_writer_byte);
  if (!writer || is_our_child(*writer)) return false;
  kept_waiting_ = data_.lock(waiting_byte);
  return true;
}

void CrawlLock::note_written() {
  if (std::exchange(kept_waiting_, false)) data_.lock(waiting_byte, false);
}

bool CrawlLock::is_kept_waiting(const std::filesystem::path& database) {
  return SideDescriptor{database, O_RDONLY}.holder(waiting_byte).has_value();
}

// Neither can do more than try: a crawl works without the space.
void CrawlLock::hold_space() const {
  constexpr std::uint64_t wanted = 8 << 20;
  struct statvfs disk{};
  if (::fstatvfs(space_, &disk) != 0) return;
  const auto bytes = static_cast<off_t>(std::min<std::uint64_t>(wanted, disk.f_bavail * disk.f_frsize / 4));
  std::ignore = ::fallocate(space_, FALLOC_FL_KEEP_SIZE, 0, bytes);
}

void CrawlLock::release_space() const { std::ignore = ::ftruncate(space_, 0); }

}  // namespace saunter
