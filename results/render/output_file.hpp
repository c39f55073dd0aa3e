#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "results/render/draft_file.hpp"

namespace saunter {

// Throws UsageError if `target` is the database, or a name that SQLite or saunter uses beside any database.
void refuse_own_files_as_output(const std::filesystem::path& target, const std::filesystem::path& database);
// Throws UsageError if `target` holds anything but an earlier output, as saunter left it. `opening` is how the new text
// begins.
void refuse_to_overwrite(const std::filesystem::path& target, std::string_view opening);

// Streams text to a file, or to standard output if its name is "-". It replaces only an earlier
// output, and a failure leaves that as it was.
class OutputFile {
 public:
  OutputFile(const std::filesystem::path& target, const std::filesystem::path& database);

  // Append to this, and call `spill` now and then.
  std::string& text() { return text_; }
  void spill();
  // A file that is not `replaceable` counts as the user's own from now on.
  void finish(bool replaceable = true);

 private:
  void write_text();

  std::filesystem::path target_;
  std::optional<DraftFile> draft_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{stdout, std::fflush};
  std::string text_;
  bool has_begun_ = false;
};

// For a text that is whole already.
void write_output(const std::filesystem::path& target, std::string text, const std::filesystem::path& database = {});

}  // namespace saunter
