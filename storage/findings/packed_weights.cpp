#include "storage/findings/packed_weights.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace saunter {
namespace {

constexpr int lowest_character = '!';
constexpr int character_base = 94;
constexpr int weight_bits = 12;
constexpr int code_of_zero = 1 << weight_bits;  // room for negative weights
constexpr int character_offset = lowest_character * (character_base + 1) + code_of_zero;
constexpr int largest_shift = 62;  // SQL computes 1 << shift

}  // namespace

void pack_weights(std::span<const float> weights, Rng& rng, PackedWeights& out) {
  float largest = 0;
  for (const float weight : weights) largest = std::max(largest, std::abs(weight));
  // A power of two counts as the top of the range below it, so that packing what was unpacked changes nothing.
  int exponent = 0;
  if (std::frexp(largest, &exponent) == 0.5F) --exponent;
  out.shift = std::clamp(weight_bits - exponent, 0, largest_shift);
  const auto units = static_cast<double>(std::uint64_t{1} << out.shift);
  out.text.resize(2 * weights.size());
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double exact = std::clamp(weights[i] * units + code_of_zero, 0.0, 2.0 * code_of_zero);
    const int floor = static_cast<int>(exact);
    const int code = floor + (rng.unit() < exact - floor ? 1 : 0);
    out.text[2 * i] = static_cast<char>(lowest_character + code / character_base);
    out.text[2 * i + 1] = static_cast<char>(lowest_character + code % character_base);
  }
}

void unpack_weights(int shift, std::string_view text, std::span<float> out) {
  const float unit = 1 / static_cast<float>(std::uint64_t{1} << std::clamp(shift, 0, largest_shift));
  for (std::size_t i = 0; i < std::min(out.size(), text.size() / 2); ++i) {
    out[i] = static_cast<float>(text[2 * i] * character_base + text[2 * i + 1] - character_offset) * unit;
  }
}

std::string unpack_weight_sql() {
  return fmt::format(
      "(unicode(substr(packed, 2 * replicate - 1)) * {}.0 + unicode(substr(packed, 2 * replicate)) - {}) "
      "/ (1 << shift)",
      character_base, character_offset);
}

}  // namespace saunter
