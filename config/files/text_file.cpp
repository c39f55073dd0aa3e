#include "config/files/text_file.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>

#include "base/ascii.hpp"
#include "base/errors.hpp"

namespace saunter {
namespace {

[[noreturn]] void refuse_size(const std::filesystem::path& file, std::size_t limit) {
  throw UsageError(fmt::format("{}: is larger than the limit of {} MiB", file.string(), limit / mebibyte));
}

// Hands `take` the unpacked bytes, block by block.
template <class Take>
void unpack_file(const std::filesystem::path& file, std::size_t limit, Take take) {
  const auto unreadable = [&](const char* cause) {
    return UsageError(fmt::format("{}: cannot be read: {}", file.string(), cause));
  };
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> input{gzopen(file.c_str(), "rbe"), gzclose};
  if (!input) throw unreadable(std::strerror(errno));
  std::array<char, 65536> block{};
  std::size_t size = 0;
  for (int got = 0; (got = gzread(input.get(), block.data(), block.size())) > 0;) {
    size += static_cast<std::size_t>(got);
    if (size > limit) refuse_size(file, limit);
    take(std::string_view{block.data(), static_cast<std::size_t>(got)});
  }
  int status = Z_OK;
  gzerror(input.get(), &status);
  if (status != Z_OK) throw unreadable(status == Z_ERRNO ? std::strerror(errno) : "it is damaged or cut short");
}

// Known before any memory is spent on it, except for a pipe.
std::size_t unpacked_size(const std::filesystem::path& file, std::size_t limit) {
  std::error_code no_size;
  std::size_t size = std::filesystem::file_size(file, no_size);
  if (no_size) return 0;
  if (size > limit) refuse_size(file, limit);
  std::ifstream start{file, std::ios::binary};
  if (start.get() != 0x1F || start.get() != 0x8B) return size;
  size = 0;
  unpack_file(file, limit, [&](std::string_view block) { size += block.size(); });
  return size;
}

struct ForeignFormat {
  std::string_view start;  // in lower case, without white space
  std::string_view name;
};

constexpr std::string_view as_workbook = "a workbook or another zip archive";

constexpr auto foreign_formats = std::to_array<ForeignFormat>({
    {"window.ytd", "JavaScript from an archive of X, with the ids under accountId"},
    {"[{", "JSON"},
    {"[[", "JSON"},
    {"[\"", "JSON"},
    {"{\"", "JSON"},
    {"<!doctypehtml", "a web page"},
    {"<html", "a web page"},
    {"<graphml", "GraphML"},
    {"<gexf", "GEXF"},
    {"<?xml", "XML, such as GraphML or GEXF"},
    {"*vertices", "a network of Pajek's"},
    {"*network", "a network of Pajek's"},
    {"graph[", "GML"},
    {"creator\"", "GML"},
    {"{\\rtf", "rich text"},
    {"%pdf-", "a PDF"},
    {"pk\x03\x04", as_workbook},
    {"\xD0\xCF\x11\xE0", as_workbook},
    {"sqliteformat3", "a database"},
    {"\xFF\xFE", "UTF-16 text"},
    {"\xFE\xFF", "UTF-16 text"},
});

}  // namespace

std::string read_text_file(const std::filesystem::path& file, std::size_t limit) {
  std::string text;
  text.reserve(unpacked_size(file, limit));
  unpack_file(file, limit, [&](std::string_view block) { text += block; });
  if (text.find('\0') != std::string::npos) {
    throw UsageError(fmt::format("{}: is {}; save it as UTF-8 text, which a spreadsheet calls \"CSV UTF-8\"",
                                 file.string(), foreign_format_of(text).value_or("not text")));
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

std::optional<std::string_view> foreign_format_of(std::string_view text) {
  std::string start = ascii_lower(text.substr(0, 256));
  std::erase_if(start, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '\n'; });
  for (const ForeignFormat& format : foreign_formats) {
    if (start.starts_with(format.start)) return format.name;
  }
  return std::nullopt;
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
