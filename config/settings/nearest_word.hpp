#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace saunter {

// The choice that `word` is most likely a misspelling of, if any.
std::optional<std::string_view> nearest_word(std::string_view word, std::span<const std::string_view> choices);

}  // namespace saunter
