#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/bits.hpp"
#include "sampling/walks/archive.hpp"

namespace saunter {

// A growing row of bits that can count its ones and find the nth of them, for a sixth more memory.
class RankedBits {
 public:
  std::uint32_t size() const { return size_; }
  bool operator[](std::uint32_t index) const { return (words_[index / 64] >> index % 64 & 1) != 0; }

  void push_back(bool bit) {
    if (size_ % 64 == 0) words_.push_back(0);
    if (size_ % (64 * words_in_a_group) == 0) begin_group();
    words_.back() |= std::uint64_t{bit} << size_++ % 64;
    ones_ += bit ? 1 : 0;
  }

  // How many ones come before this index, which must exist.
  std::uint32_t rank(std::uint32_t index) const {
    const std::size_t last = index / 64;
    std::uint32_t ones = ones_before_[last / words_in_a_group];
    for (std::size_t word = last - last % words_in_a_group; word < last; ++word) ones += count_ones(words_[word]);
    return ones + count_ones(words_[last] & ((std::uint64_t{1} << index % 64) - 1));
  }

  // The index of the one that has this rank.
  std::uint32_t select(std::uint32_t rank) const {
    const auto group_at = [&](std::size_t landmark) {
      return landmark < landmarks_.size() ? ones_before_.begin() + landmarks_[landmark] : ones_before_.end();
    };
    const std::size_t landmark = rank / ones_between_landmarks;
    const auto group = std::upper_bound(group_at(landmark), group_at(landmark + 1), rank) - 1;
    auto word = static_cast<std::uint32_t>(group - ones_before_.begin()) * words_in_a_group;
    for (rank -= *group; rank >= count_ones(words_[word]); ++word) rank -= count_ones(words_[word]);
    return 64 * word + index_of_one(words_[word], rank);
  }

  // Restores only into an empty row.
  void archive(Archive& archive) {
    archive(words_, size_);
    if (!archive.restoring()) return;
    for (std::size_t word = 0; word < words_.size(); ++word) {
      if (word % words_in_a_group == 0) begin_group();
      ones_ += count_ones(words_[word]);
    }
  }

 private:
  static constexpr std::uint32_t words_in_a_group = 4;
  static constexpr std::uint32_t ones_between_landmarks = 1024;

  void begin_group() {
    if (ones_ >= landmarks_.size() * ones_between_landmarks) {
      landmarks_.push_back(static_cast<std::uint32_t>(ones_before_.size()));
    }
    ones_before_.push_back(ones_);
  }

  std::vector<std::uint64_t> words_;
  std::vector<std::uint32_t> ones_before_;  // for each group of words
  std::vector<std::uint32_t> landmarks_;    // the nth is the first group with n * 1024 ones before it
  std::uint32_t size_ = 0;
  std::uint32_t ones_ = 0;
};

}  // namespace saunter
