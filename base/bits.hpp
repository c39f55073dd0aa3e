#pragma once

#include <bit>
#include <cstdint>

namespace saunter {

// For x86-64's baseline, std::popcount is a call into libgcc, which is several times slower. Where the processor is
// known to have the instruction, compilers turn this into it.
constexpr std::uint32_t count_ones(std::uint64_t word) {
  word -= word >> 1 & 0x5555'5555'5555'5555;
  word = (word & 0x3333'3333'3333'3333) + (word >> 2 & 0x3333'3333'3333'3333);
  return static_cast<std::uint32_t>(((word + (word >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101 >> 56);
}

// The index of the one that has `rank` ones below it.
constexpr std::uint32_t index_of_one(std::uint64_t word, std::uint32_t rank) {
  for (; rank > 0; --rank) word &= word - 1;
  return static_cast<std::uint32_t>(std::countr_zero(word));
}

}  // namespace saunter
