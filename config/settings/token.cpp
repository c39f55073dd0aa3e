#include "config/settings/token.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/text_file.hpp"

namespace saunter {
namespace {

// A token goes into a header, so it must be one word.
std::string checked_token(std::string_view text, std::string_view source) {
  const std::string_view token = trim_blanks(text);
  if (std::ranges::any_of(token, [](char c) { return !is_visible_ascii(c) || c == '"' || c == '\''; })) {
    throw UsageError(
        fmt::format("{} must hold the token alone: one line, with no \"Bearer\", quotes or spaces", source));
  }
  // Servers refuse a longer header.
  if (token.size() > 8000)
    throw UsageError(fmt::format("{} is past the limit of 8,000 characters for a token", source));
  return std::string{token};
}

// systemd copies a credential only at the start, so on a reload our unit puts a fresh copy in another place.
std::string token_from_credential(const FileReader& read) {
  const char* reloaded = std::getenv("SAUNTER_RELOADED_TOKEN");
  const char* folder = std::getenv("CREDENTIALS_DIRECTORY");
  if (folder == nullptr) return {};
  for (const auto& file :
       {std::filesystem::path{reloaded == nullptr ? "" : reloaded}, std::filesystem::path{folder} / "token"}) {
    if (std::filesystem::exists(file)) return checked_token(read(file, mebibyte), "the systemd credential \"token\"");
  }
  return {};
}

std::string token_from_file(const Setting& setting, const FileReader& read) {
  const std::filesystem::path file = setting.path();
  std::string text;
  try {
    text = read(file, mebibyte);
  } catch (const UsageError& error) {
    // The message begins with the path, which is the token itself if that was pasted in its place.
    const std::string_view cause = std::string_view{error.what()}.substr(file.string().size() + 2);
    setting.fail(fmt::format("names a file that {}. It takes the path of a file that holds the token, from {}", cause,
                             setting.folder.string()));
  }
  std::string token = checked_token(text, file.string());
  if (token.empty()) setting.fail(fmt::format("names {}, which is empty; put the token in it", file.string()));
  return token;
}

}  // namespace

std::string find_token(const Setting* token_file, const FileReader& read) {
  if (std::string token = token_from_credential(read); !token.empty()) return token;
  if (token_file != nullptr) return token_from_file(*token_file, read);
  const char* variable = std::getenv("SAUNTER_TOKEN");
  return variable == nullptr ? "" : checked_token(variable, "SAUNTER_TOKEN");
}

}  // namespace saunter
