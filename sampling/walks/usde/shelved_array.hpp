#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "sampling/walks/archive.hpp"
#include "sampling/walks/shelf.hpp"

namespace saunter {

// An array that is only ever appended to. Given a shelf, it keeps just its end and some recently read blocks in memory.
template <class Value>
class ShelvedArray {
 public:
  // `name` tells apart the arrays of one shelf.
  ShelvedArray(Shelf* shelf, std::uint32_t name) : shelf_(shelf), first_label_(std::uint64_t{name} << 32) {}

  Value operator[](std::size_t index) const {
    const std::size_t number = std::min(index / block_size, lasts_.size());
    return block(number)[index - number * block_size];
  }

  // The first value for which `is_before` is false, as it must be for all later ones. It reads one block at most.
  template <class IsBefore>
  std::optional<Value> first_not(IsBefore is_before) const {
    const auto& values =
        block(static_cast<std::size_t>(std::ranges::partition_point(lasts_, is_before) - lasts_.begin()));
    const auto found = std::ranges::partition_point(values, is_before);
    return found == values.end() ? std::nullopt : std::optional{*found};
  }

  void push_back(Value value) {
    end_.push_back(value);
    if (shelf_ == nullptr || end_.size() < block_size) return;
    std::span<const Value> rest = end_;
    for (; rest.size() >= block_size; rest = rest.subspan(block_size)) {
      shelf_->put(first_label_ + lasts_.size(), std::as_bytes(rest.first(block_size)));
      lasts_.push_back(rest[block_size - 1]);
    }
    end_ = std::vector(rest.begin(), rest.end());
  }

  void archive(Archive& archive) { archive(lasts_, end_); }

 private:
  static constexpr std::size_t block_size = Shelf::block_bytes / sizeof(Value);
  static constexpr std::size_t most_recent_blocks = 256;

  struct Block {
    std::size_t number = 0;
    std::vector<Value> values;
  };

  const std::vector<Value>& block(std::size_t number) const {
    if (number == lasts_.size()) return end_;
    recent_.resize(most_recent_blocks);
    Block& recent = recent_[number % most_recent_blocks];
    if (recent.values.empty() || recent.number != number) {
      recent.values.resize(block_size);
      shelf_->get(first_label_ + number, std::as_writable_bytes(std::span{recent.values}));
      recent.number = number;
    }
    return recent.values;
  }

  Shelf* shelf_;
  std::uint64_t first_label_;
  std::vector<Value> lasts_;  // the last value of each block on the shelf
  std::vector<Value> end_;
  mutable std::vector<Block> recent_;
};

}  // namespace saunter
