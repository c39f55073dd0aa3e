#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sampling/archive.hpp"

namespace saunter {

// A growing row of bits that can count its ones and find the nth of them.
class RankedBits {
 public:
  std::uint32_t size() const { return size_; }
  bool operator[](std::uint32_t place) const { return (words_[place / 64] >> place % 64 & 1) != 0; }

  void push_back(bool bit) {
    if (size_ % 64 == 0) {
      words_.push_back(0);
      ones_before_.push_back(ones_);
    }
    words_.back() |= std::uint64_t{bit} << size_++ % 64;
    if (bit && ones_++ % 64 == 0) landmarks_.push_back(static_cast<std::uint32_t>(words_.size() - 1));
  }

  // How many ones come before this place, which must exist.
  std::uint32_t rank(std::uint32_t place) const {
    const std::uint64_t lower = words_[place / 64] & ((std::uint64_t{1} << place % 64) - 1);
    return ones_before_[place / 64] + static_cast<std::uint32_t>(std::popcount(lower));
  }

  // The place of the one that has this rank.
  std::uint32_t select(std::uint32_t rank) const {
    const auto first = ones_before_.begin() + landmarks_[rank / 64];
    const auto last =
        rank / 64 + 1 < landmarks_.size() ? ones_before_.begin() + landmarks_[rank / 64 + 1] + 1 : ones_before_.end();
    const auto index = static_cast<std::size_t>(std::upper_bound(first, last, rank) - ones_before_.begin() - 1);
    std::uint64_t word = words_[index];
    for (std::uint32_t skipped = ones_before_[index]; skipped < rank; ++skipped) word &= word - 1;
    return static_cast<std::uint32_t>(64 * index + static_cast<std::size_t>(std::countr_zero(word)));
  }

  void archive(Archive& archive) { archive(words_, ones_before_, landmarks_, size_, ones_); }

 private:
  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> ones_before_;  // for each word
  std::vector<std::uint32_t> landmarks_;    // the word of every 64th one
  std::uint32_t size_ = 0;
  std::uint32_t ones_ = 0;
};

}  // namespace saunter
