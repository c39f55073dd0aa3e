#include "storage/cache/account_index.hpp"

#include <bit>
#include <utility>
#include <vector>

namespace saunter {

AccountIndex::AccountIndex(BlockVector<std::uint64_t> marks)
    : first_links_(marks.size() / 2 + 1), entries_(std::move(marks)) {
  constexpr std::size_t look_ahead = 32;
  for (std::size_t key = 0; key < entries_.size(); ++key) {
    if (key + look_ahead < entries_.size())
      __builtin_prefetch(&first_links_[chain_of(entries_[key + look_ahead]).number]);
    link(key, entries_[key]);
  }
}

// Of the numbers below a power of two, those that have no chain yet share that of their lower half.
AccountIndex::Chain AccountIndex::chain_of(std::uint64_t mark) const {
  const std::size_t half = std::bit_floor(first_links_.size());
  const bool is_split = half + (mark & (half - 1)) < first_links_.size();
  const std::size_t numbers = half << static_cast<int>(is_split);
  return {mark & (numbers - 1), 4 * numbers - 1};
}

std::optional<AccountKey> AccountIndex::find(std::uint64_t mark) const {
  const Chain chain = chain_of(mark);
  for (std::uint64_t link = first_links_[chain.number]; link != 0;) {
    const std::uint64_t entry = entries_[link - 1];
    if ((entry ^ 4 * mark) <= chain.link_mask) return key_at(link - 1);
    link = entry & chain.link_mask;
  }
  return std::nullopt;
}

void AccountIndex::prefetch(std::span<const std::uint64_t> marks) const {
  constexpr int depth = 3;
  std::vector<std::pair<const std::uint64_t*, std::uint64_t>> entries_and_masks;
  entries_and_masks.reserve(marks.size());
  const auto fetch = [&](std::uint64_t link) -> const std::uint64_t* {
    if (link == 0) return nullptr;
    __builtin_prefetch(&entries_[link - 1]);
    return &entries_[link - 1];
  };
  for (const std::uint64_t mark : marks) __builtin_prefetch(&first_links_[chain_of(mark).number]);
  for (const std::uint64_t mark : marks) {
    const Chain chain = chain_of(mark);
    entries_and_masks.emplace_back(fetch(first_links_[chain.number]), chain.link_mask);
  }
  for (int step = 0; step < depth; ++step) {
    for (auto& [entry, link_mask] : entries_and_masks) {
      if (entry != nullptr) entry = fetch(*entry & link_mask);
    }
  }
}

AccountKey AccountIndex::add(std::uint64_t mark) {
  const std::size_t key = entries_.size();
  entries_.emplace_back();
  link(key, mark);
  if (entries_.size() == 2 * first_links_.size()) split_next_chain();
  return key_at(key);
}

void AccountIndex::link(std::size_t key, std::uint64_t mark) {
  const Chain chain = chain_of(mark);
  const std::uint32_t next = std::exchange(first_links_[chain.number], static_cast<std::uint32_t>(key + 1));
  entries_[key] = (4 * mark & ~chain.link_mask) | next;
}

void AccountIndex::split_next_chain() {
  const Chain chain = chain_of(first_links_.size());
  first_links_.emplace_back();
  for (std::uint64_t next = std::exchange(first_links_[chain.number], 0); next != 0;) {
    const std::uint64_t entry = entries_[next - 1];
    link(next - 1, (entry & ~chain.link_mask) / 4 | chain.number);
    next = entry & chain.link_mask;
  }
}

}  // namespace saunter
