#include "results/render/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <system_error>

#include "base/errors.hpp"

namespace saunter {
namespace {

bool is_sqlite_file(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) return false;
  std::string start(16, ' ');
  std::ifstream{file, std::ios::binary}.read(start.data(), static_cast<std::streamsize>(start.size()));
  return start == std::string_view{"SQLite format 3\0", 16};
}

bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other) {
  std::error_code absent;
  return std::filesystem::equivalent(one, other, absent);
}

[[noreturn]] void fail_to_write(const std::filesystem::path& target) {
  const std::string message =
      fmt::format("cannot write {}: {}", target.string(), std::generic_category().message(errno));
  if (errno == ENOSPC || errno == EDQUOT) throw NeedsPerson(message);
  throw UsageError(message);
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

void refuse_database_as_output(const std::filesystem::path& target, const std::filesystem::path& database) {
  refuse_own_files_as_output(target, database);
  if (is_sqlite_file(target)) {
    throw UsageError(fmt::format("{} is a database; choose another name for the output", target.string()));
  }
}

DraftFile::DraftFile(const std::filesystem::path& target)
    : target_(std::filesystem::weakly_canonical(target)),
      path_(fmt::format("{}.{}.part", target_.string(), ::getpid())) {
  if (target.empty() || std::filesystem::is_directory(target_)) {
    throw UsageError(fmt::format("\"{}\" is a folder; name a file for the output", target.string()));
  }
  const int descriptor = ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) fail_to_write(target);
  ::close(descriptor);
  if (std::filesystem::exists(target_))
    std::filesystem::permissions(path_, std::filesystem::status(target_).permissions());
}

DraftFile::~DraftFile() {
  std::error_code ignored;
  std::filesystem::remove(path_, ignored);
}

void DraftFile::commit() { std::filesystem::rename(path_, target_); }

OutputFile::OutputFile(const std::filesystem::path& target, const std::filesystem::path& database) : target_(target) {
  if (target == "-") return;
  // A pipe or a device cannot be replaced.
  if (!std::filesystem::is_other(target)) {
    refuse_database_as_output(target, database);
    draft_.emplace(target);
  }
  file_ = {std::fopen((draft_ ? draft_->path() : target).c_str(), "wbe"), std::fclose};
  if (!file_) fail_to_write(target);
}

void OutputFile::write_text() {
  if (std::fwrite(text_.data(), 1, text_.size(), file_.get()) != text_.size()) fail_to_write(target_);
  text_.clear();
}

void OutputFile::spill() {
  if (text_.size() >= 1 << 16) write_text();
}

void OutputFile::finish() {
  write_text();
  if (std::fflush(file_.get()) != 0) fail_to_write(target_);
  if (draft_) draft_->commit();
}

void write_output(const std::filesystem::path& target, std::string text, const std::filesystem::path& database) {
  OutputFile out{target, database};
  out.text() = std::move(text);
  out.finish();
}

}  // namespace saunter
