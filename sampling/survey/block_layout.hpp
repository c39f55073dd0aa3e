#pragma once

#include <bit>
#include <cstdint>

#include "base/random.hpp"
#include "sampling/graph/graph_view.hpp"

namespace saunter {

// A register cut into equal blocks, and a random order of them in which the first n, for any n, are spread as evenly as
// one from each of n strata. It is van der Corput's sequence with Owen's (1995) scrambling, so each block has the same
// chance to be among them, and none comes twice.
struct BlockLayout {
  std::uint64_t register_size = 0;
  std::uint64_t length = 0;  // of a block, in positions
  // Whether a block's positions lie all over the register. Neighbours signed up together, and so tell less.
  std::uint64_t is_scattered = 0;

  std::uint64_t blocks() const { return (register_size + length - 1) / length; }
  // Up to half of the turns name no block.
  std::uint64_t turns() const { return std::bit_ceil(blocks()); }

  std::optional<RegisterBlock> block_at(std::uint64_t turn, std::uint64_t seed) const {
    std::uint64_t path = 1;  // the halves chosen so far, after a leading one
    for (; path < turns(); turn /= 2) path = 2 * path + ((turn ^ Rng{seed, path, 0}.next()) & 1);
    const std::uint64_t number = path - turns();
    if (number >= blocks()) return std::nullopt;
    if (is_scattered != 0) return RegisterBlock{number, (register_size - number + blocks() - 1) / blocks(), blocks()};
    return RegisterBlock{number * length, std::min(length, register_size - number * length)};
  }
};

}  // namespace saunter
