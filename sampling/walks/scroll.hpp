#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sampling/archive.hpp"
#include "sampling/shelf.hpp"

namespace saunter {

// An array that is only ever appended to. Given a shelf, it keeps just its end and some recently read blocks in memory.
template <class Value>
class Scroll {
 public:
  // `name` tells apart the scrolls of one shelf.
  Scroll(Shelf* shelf, std::uint32_t name) : shelf_(shelf), first_label_(std::uint64_t{name} << 32) {}

  std::size_t size() const { return shelved_blocks_ * block_size + end_.size(); }

  Value operator[](std::size_t place) const {
    const std::size_t number = place / block_size;
    return number < shelved_blocks_ ? block(number)[place % block_size] : end_[place - shelved_blocks_ * block_size];
  }

  void push_back(Value value) {
    end_.push_back(value);
    if (shelf_ == nullptr || end_.size() < block_size) return;
    std::span<const Value> rest = end_;
    for (; rest.size() >= block_size; rest = rest.subspan(block_size)) {
      shelf_->put(first_label_ + shelved_blocks_++, std::as_bytes(rest.first(block_size)));
    }
    end_ = std::vector(rest.begin(), rest.end());
  }

  void archive(Archive& archive) { archive(shelved_blocks_, end_); }

 private:
  static constexpr std::size_t block_size = Shelf::block_bytes / sizeof(Value);
  static constexpr std::size_t most_recent_blocks = 509;  // a prime, since a binary search reads at powers of two

  struct Block {
    std::size_t number = 0;
    std::vector<Value> values;
  };

  const std::vector<Value>& block(std::size_t number) const {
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
  std::uint64_t shelved_blocks_ = 0;
  std::vector<Value> end_;
  mutable std::vector<Block> recent_;
};

}  // namespace saunter
