#include "config/settings/nearest_word.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "base/ascii.hpp"

namespace saunter {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t least = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
      diagonal = std::exchange(row[j + 1], least);
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> choices) {
  const std::string lower = ascii_lower(word.substr(0, 64));
  std::optional<std::string_view> nearest;
  std::size_t least = std::max<std::size_t>(lower.size() / 3, 2) + 1;
  for (const std::string_view choice : choices) {
    const std::size_t distance = edit_distance(lower, choice);
    if (distance < least && distance < choice.size()) {
      nearest = choice;
      least = distance;
    }
  }
  return nearest;
}

}  // namespace saunter
