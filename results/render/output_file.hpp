#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

namespace saunter {

// Throws UsageError if writing to `target` would harm the database, or any other SQLite database.
void refuse_database_as_output(const std::filesystem::path& target, const std::filesystem::path& database);
// The same, except that `target` may be another database.
void refuse_own_files_as_output(const std::filesystem::path& target, const std::filesystem::path& database);

// A file beside its target, which replaces the target when it is whole, and is otherwise removed.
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
};

// Streams text to a file, or to standard output if its name is "-". A failure leaves an older file as it was.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& target, const std::filesystem::path& database);

  // Append to this, and call `spill` now and then.
  std::string& text() { return text_; }
  void spill();
  void finish();

 private:
  void write_text();

  std::filesystem::path target_;
  std::optional<DraftFile> draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{stdout, std::fflush};
  std::string text_;
};

// For a text that is whole already.
void write_output(const std::filesystem::path& target, std::string text, const std::filesystem::path& database = {});

}  // namespace saunter
