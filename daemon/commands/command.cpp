#include "daemon/commands/command.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/units.hpp"

namespace saunter {

std::string Arguments::text(const std::string& name, const std::string& fallback) const {
  return has(name) ? values.at(name).back() : fallback;
}

std::vector<std::string> Arguments::all(const std::string& name) const {
  return has(name) ? values.at(name) : std::vector<std::string>{};
}

std::optional<std::uint64_t> Arguments::whole(const std::string& name, std::uint64_t least, std::uint64_t most) const {
  if (!has(name)) return std::nullopt;
  const auto value = parse_whole(text(name));
  if (!value || *value < least || *value > most) {
    throw UsageError(fmt::format("{} takes a whole number from {} to {}, found \"{}\"", name, least, most, text(name)));
  }
  return value;
}

std::optional<double> Arguments::number(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const auto value = parse_number(text(name));
  if (!value) throw UsageError(fmt::format("{} takes a number such as 0.5, found \"{}\"", name, text(name)));
  return value;
}

}  // namespace saunter
