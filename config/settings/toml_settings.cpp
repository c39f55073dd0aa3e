#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/text_file.hpp"
#include "config/settings/setting.hpp"

namespace saunter {
namespace {

template <class Value>
std::string toml_text(const Value& value) {
  return (std::ostringstream{} << value).str();
}

// `setting` gives the key, origin and folder.
Setting setting_from(const toml::node& node, Setting setting, const std::filesystem::path* file) {
  using enum Setting::Type;
  if (file != nullptr) setting.origin = fmt::format("{}:{}", file->string(), node.source().begin.line);
  const auto with = [&](Setting::Type type, std::string value) {
    setting.type = type;
    setting.value = std::move(value);
    return std::move(setting);
  };
  if (const auto* given = node.as_string()) return with(text, given->get());
  if (const auto* given = node.as_integer()) return with(whole, fmt::to_string(given->get()));
  if (const auto* given = node.as_floating_point()) return with(number, fmt::format("{:#}", given->get()));
  if (const auto* given = node.as_boolean()) return with(truth, given->get() ? "true" : "false");
  if (const auto* given = node.as_date()) return with(time, toml_text(given->get()));
  if (const auto* given = node.as_date_time()) return with(time, toml_text(given->get()));
  if (!node.is_array()) return with(other, "");
  std::vector<Setting> items;
  items.reserve(node.as_array()->size());
  for (const toml::node& item : *node.as_array()) {
    items.push_back(setting_from(item, {.key = setting.key, .origin = setting.origin}, file));
  }
  setting.items = std::move(items);
  return with(list, "");
}

// A key such as "mock.graph" brings its section with it, also where no heading names that.
void add_setting(Setting given, Settings& settings) {
  Setting& setting = settings.values[given.key];
  setting = std::move(given);
  if (const auto dot = setting.key.find('.'); dot != std::string::npos) {
    settings.sections.emplace(setting.key.substr(0, dot), setting.origin);
  }
}

void add_override(const std::string& given, Settings& settings) {
  const std::size_t equals = given.find('=');
  const std::string key{trim_blanks(std::string_view{given}.substr(0, equals))};
  const std::string text{equals == std::string::npos ? "" : trim_blanks(std::string_view{given}.substr(equals + 1))};
  // Nothing is echoed, since it could be a token. An empty value is often an unset shell variable.
  if (key.empty() || text.empty() || text.starts_with('=')) {
    throw UsageError("--set takes KEY=VALUE, such as --set budget.requests=5000");
  }
  const Setting setting{.key = key, .origin = "--set " + key, .folder = std::filesystem::current_path()};
  add_setting(parse_bare_value(text, setting), settings);
}

std::string_view fix_for_line(std::string_view line) {
  if (line.find("\u201C") != std::string_view::npos || line.find("\u2018") != std::string_view::npos) {
    return "; use straight quotes, not curly ones";
  }
  if (line.find('\\') != std::string_view::npos) return "; put text with a backslash in 'single quotes'";
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) return "; a line is [section] or key = value";
  const std::string_view value = trim_blanks(line.substr(equals + 1));
  if (value.find_first_of("\"'") != std::string_view::npos) return "";
  if (is_all_digits(value.substr(0, 1)))
    return "; write numbers as 5000 or 0.5, dates as 2030-03-31, and the rest in quotes";
  return "; text goes in quotes, and true and false are in lower case";
}

// Past a string or a comment that begins the text, or else past one character.
std::size_t toml_piece_size(std::string_view text) {
  if (text.front() == '#') return std::min(text.find('\n'), text.size());
  if (text.front() != '"' && text.front() != '\'') return 1;
  const bool is_long = text.starts_with(R"(""")") || text.starts_with("'''");
  const std::string_view quote = text.substr(0, is_long ? 3 : 1);
  std::size_t at = quote.size();
  while (at < text.size() && !text.substr(at).starts_with(quote)) at += text[at] == '\\' && quote[0] == '"' ? 2 : 1;
  // A long string may end in quotes of its own.
  return std::min(is_long ? text.find_first_not_of(quote[0], at) : at + 1, text.size());
}

// toml++ makes a table for each part of a key. It frees them recursively and searches them one by one, with no limit.
void refuse_endless_keys(std::string_view origin, std::string_view text) {
  constexpr int most_parts = 5000;
  for (int parts = 0; !text.empty(); text.remove_prefix(toml_piece_size(text))) {
    const char c = text.front();
    if ((c == '.' || c == '=' || c == '[') && ++parts > most_parts) {
      throw UsageError(fmt::format("{}: is past the limit of 5,000 keys, dots and lists outside quotes", origin));
    }
  }
}

toml::table parse_toml(const std::filesystem::path& file, std::string_view text) {
  refuse_endless_keys(file.string(), text);
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    const auto number = error.source().begin.line;
    std::string_view line;
    for (std::size_t at = 0; at < number && !text.empty(); ++at) line = take_line(text);
    // The library quotes what it saw, which could be a token.
    std::string_view cause = error.description();
    cause = cause.substr(0, std::min(cause.find(", saw"), cause.find(": '")));
    const bool is_repeat = cause.find("redefine") != std::string_view::npos;
    throw UsageError(fmt::format("{}:{}: not valid TOML ({}){}", file.string(), number, cause,
                                 is_repeat ? "; keep one of the two" : fix_for_line(line)));
  }
}

}  // namespace

Setting parse_bare_value(const std::string& text, Setting setting) {
  const bool is_delimited = text.starts_with('"') || text.starts_with('\'') || text.starts_with('[');
  if (text.find_first_of("{\n") != std::string::npos) refuse_endless_keys(setting.origin, text);
  try {
    const toml::table table = toml::parse("value = " + text);
    setting = setting_from(*table.get("value"), setting, nullptr);
    if (!is_delimited) setting.bare = text;
  } catch (const toml::parse_error&) {
    setting.type = Setting::Type::text;
    setting.value = text;
    // A shell takes the quotes out of ["a","b"].
    setting.bare = text.starts_with('[') && text.ends_with(']') ? text.substr(1, text.size() - 2) : text;
  }
  return setting;
}

Settings parse_settings(const std::filesystem::path& file, std::string_view text,
                        std::span<const std::string> overrides) {
  Settings settings;
  const auto folder = std::filesystem::absolute(file).parent_path();
  const auto add = [&](const std::string& key, const toml::node& node) {
    add_setting(setting_from(node, {.key = key, .folder = folder}, &file), settings);
  };
  for (const auto& [name, node] : parse_toml(file, text)) {
    const std::string section{name.str()};
    if (!node.is_table()) {
      add(section, node);
      continue;
    }
    settings.sections[section] = fmt::format("{}:{}", file.string(), node.source().begin.line);
    for (const auto& [key, value] : *node.as_table()) add(fmt::format("{}.{}", section, key.str()), value);
  }
  for (const std::string& given : overrides) add_override(given, settings);
  return settings;
}

}  // namespace saunter
