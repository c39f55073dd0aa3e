#include "config/files/text_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <memory>

#include "base/errors.hpp"

namespace saunter {
namespace {

std::string read_unpacked(const std::filesystem::path& file, std::size_t limit) {
  const auto unreadable = [&](const char* cause) {
    return UsageError(fmt::format("{}: cannot be read: {}", file.string(), cause));
  };
  const auto too_large = [&] {
    return UsageError(fmt::format("{}: is larger than the limit of {} MiB", file.string(), limit / mebibyte));
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> input{gzopen(file.c_str(), "rbe"), gzclose};
  if (!input) throw unreadable(std::strerror(errno));

  std::string text;
  std::error_code no_size;  // a pipe has none
  if (const auto size = std::filesystem::file_size(file, no_size); !no_size) {
    if (size > limit) throw too_large();
    text.reserve(size);
  }
  std::array<char, 65536> block{};
  for (int got = 0; (got = gzread(input.get(), block.data(), block.size())) > 0;) {
    if (text.size() + static_cast<std::size_t>(got) > limit) throw too_large();
    text.append(block.data(), static_cast<std::size_t>(got));
  }
  int status = Z_OK;
  gzerror(input.get(), &status);
  if (status != Z_OK) throw unreadable(status == Z_ERRNO ? std::strerror(errno) : "it is damaged or cut short");
  return text;
}

}  // namespace

std::string read_text_file(const std::filesystem::path& file, std::size_t limit) {
  std::string text = read_unpacked(file, limit);
  if (text.find('\0') != std::string::npos) {
    throw UsageError(
        fmt::format("{}: is not UTF-8 text (it may be UTF-16 or a workbook); save it as UTF-8, which a "
                    "spreadsheet calls \"CSV UTF-8\"",
                    file.string()));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line{text.begin(), std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; })};
  text.remove_prefix(line.size());
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line;
}

bool is_comment_line(std::string_view line) {
  static constexpr std::array errors{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"};
  return line.starts_with('#') &&
         std::ranges::none_of(errors, [&](const char* error) { return line.starts_with(error); });
}

std::string shown(std::string_view text) {
  constexpr std::size_t most = 60;
  return fmt::format("{:?}{}", text.substr(0, most), text.size() > most ? "..." : "");
}

}  // namespace saunter
