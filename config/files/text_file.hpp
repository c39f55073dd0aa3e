#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace saunter {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

// The whole of a file, unpacked if it is gzip, without a byte-order mark. Throws UsageError, also past `limit` bytes.
std::string read_text_file(const std::filesystem::path& file, std::size_t limit);

// What a file is, such as "JSON", if it begins like something other than a list or a table.
std::optional<std::string_view> foreign_format_of(std::string_view text);

// Takes the first line off `text`. A line ends in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

// Whether the line begins with a # that is not a spreadsheet's error, such as #N/A.
bool is_comment_line(std::string_view line);

// A user's text as a message shows it: in quotes, shortened, with control characters escaped.
std::string shown(std::string_view text);

}  // namespace saunter
