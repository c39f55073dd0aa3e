#include "storage/account_index.hpp"

#include <bit>

namespace saunter {

AccountIndex::AccountIndex(std::deque<std::uint64_t> marks) : marks_(std::move(marks)) { rebuild(); }

std::optional<AccountKey> AccountIndex::find(std::uint64_t mark) const {
  for (std::size_t at = mark & mask_; slots_[at] != 0; at = (at + 1) & mask_) {
    const std::size_t key = (slots_[at] & mask_) - 1;
    if ((slots_[at] & ~mask_) == tag_of(mark) && marks_[key] == mark) return key_at(key);
  }
  return std::nullopt;
}

AccountKey AccountIndex::add(std::uint64_t mark) {
  marks_.push_back(mark);
  if (is_crowded()) {
    rebuild();
  } else {
    place(mark, marks_.size() - 1);
  }
  return key_at(marks_.size() - 1);
}

void AccountIndex::place(std::uint64_t mark, std::size_t key) {
  std::size_t at = mark & mask_;
  while (slots_[at] != 0) at = (at + 1) & mask_;
  slots_[at] = tag_of(mark) | static_cast<std::uint32_t>(key + 1);
}

void AccountIndex::rebuild() {
  constexpr std::size_t look_ahead = 16;
  slots_ = std::vector<std::uint32_t>{};
  slots_.resize(std::bit_ceil(marks_.size() * 5 / 4 + 64));
  mask_ = static_cast<std::uint32_t>(slots_.size() - 1);
  for (std::size_t key = 0; key < marks_.size(); ++key) {
    if (key + look_ahead < marks_.size()) __builtin_prefetch(&slots_[marks_[key + look_ahead] & mask_]);
    place(marks_[key], key);
  }
}

}  // namespace saunter
