#include "results/render/output_file.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <system_error>
#include <utility>

#include "base/errors.hpp"

namespace saunter {
namespace {

// An extended attribute of each output holds its size and time, which any edit changes.
constexpr const char* seal_attribute = "user.saunter.written";

std::string seal_for(const std::filesystem::path& file) {
  struct stat its{};
  ::stat(file.c_str(), &its);
  return fmt::format("{} {}.{:09}", its.st_size, its.st_mtim.tv_sec, its.st_mtim.tv_nsec);
}

std::optional<std::string> seal_on(const std::filesystem::path& file) {
  std::string seal(64, ' ');
  const ssize_t size = ::getxattr(file.c_str(), seal_attribute, seal.data(), seal.size());
  return size < 0 ? std::nullopt : std::optional{seal.substr(0, static_cast<std::size_t>(size))};
}

bool file_starts_with(const std::filesystem::path& file, std::string_view start) {
  if (!std::filesystem::is_regular_file(file)) return false;
  std::string found(start.size(), '\0');
  std::ifstream input{file, std::ios::binary};
  input.read(found.data(), std::ssize(found));
  return input.gcount() == std::ssize(found) && found == start;
}

bool is_sqlite_file(const std::filesystem::path& file) { return file_starts_with(file, "SQLite format 3"); }

// What tells our text from that of other programs: the head of a page or picture, or a table's headings and the quote
// that spreadsheets leave out.
std::string_view hallmark_of(std::string_view text) {
  if (text.starts_with('<')) return text.substr(0, 200);
  const std::size_t row = std::min(text.find('\n'), text.size() - 1) + 1;
  return text.substr(0, text.substr(row).starts_with('"') ? row + 1 : row);
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code absent;
  return std::filesystem::equivalent(one, other, absent);
}

}  // namespace

// The crawl's own file is never opened here, since closing it would drop this process's locks on it.
void refuse_own_files_as_output(const std::filesystem::path& target, const std::filesystem::path& database) {
  const std::string name = std::filesystem::weakly_canonical(target).string();
  bool is_own = is_same_file(target, database);
  for (const std::string_view ending : {"-wal", "-shm", "-journal", "-lock"}) {
    if (!name.ends_with(ending)) continue;
    const std::string owner = name.substr(0, name.size() - ending.size());
    is_own = is_own || is_same_file(owner, database) || is_sqlite_file(owner);
  }
  if (is_own)
    throw UsageError(fmt::format("{} is a crawl's own file; choose another name for the output", target.string()));
}

// A copy has no seal, nor has a file where the file system keeps no such attributes.
void refuse_to_overwrite(const std::filesystem::path& target, std::string_view opening) {
  if (!std::filesystem::is_regular_file(target) || std::filesystem::is_empty(target)) return;
  const auto seal = seal_on(target);
  if (seal ? seal == seal_for(target) : !opening.empty() && file_starts_with(target, hallmark_of(opening))) return;
  throw UsageError(fmt::format("{} {}, so it was left as it is; choose another name for the output, or remove it",
                               target.string(),
                               seal                     ? "has changed since saunter wrote it"
                               : is_sqlite_file(target) ? "is a database"
                                                        : "is not an earlier output of this kind"));
}

OutputFile::OutputFile(const std::filesystem::path& target, const std::filesystem::path& database) : target_(target) {
  if (target == "-") return;
  // A pipe or a device cannot be replaced.
  if (!std::filesystem::is_other(target)) {
    refuse_own_files_as_output(target, database);
    draft_.emplace(target);
  }
  file_ = {std::fopen((draft_ ? draft_->path() : target).c_str(), "wbe"), std::fclose};
  if (!file_) fail_to_write(target);
}

void OutputFile::write_text() {
  if (!std::exchange(has_begun_, true) && draft_) refuse_to_overwrite(target_, text_);
  if (std::fwrite(text_.data(), 1, text_.size(), file_.get()) != text_.size()) fail_to_write(target_);
  text_.clear();
}

void OutputFile::spill() {
  if (text_.size() >= 1 << 16) write_text();
}

void OutputFile::finish(bool replaceable) {
  write_text();
  if (std::fflush(file_.get()) != 0) fail_to_write(target_);
  if (!draft_) return;
  const std::string seal = seal_for(draft_->path());
  if (replaceable) ::fsetxattr(::fileno(file_.get()), seal_attribute, seal.data(), seal.size(), 0);
  if (::fsync(::fileno(file_.get())) != 0) fail_to_write(target_);
  draft_->commit();
}

void write_output(const std::filesystem::path& target, std::string text, const std::filesystem::path& database) {
  OutputFile out{target, database};
  out.text() = std::move(text);
  out.finish();
}

}  // namespace saunter
