#pragma once

#include "adapters/reading.hpp"

namespace saunter {

// Any kind of answer, or a step towards one, so that a test can treat all questions alike.
struct FlatAnswer {
  std::vector<AccountRecord> accounts;
  std::uint32_t omitted = 0;
  std::optional<std::string> next;
  std::vector<AccountRecord> followers;
  std::vector<AccountRecord> following;
  std::uint64_t extent = 0;  // or the positions that a page of the register covers
};

// Empty for any other outcome.
inline std::optional<FlatAnswer> flat_answer(const Outcome& outcome) {
  if (const auto* continued = std::get_if<Continued>(&outcome)) return FlatAnswer{.next = continued->cursor};
  const auto* answer = std::get_if<Answer>(&outcome);
  if (answer == nullptr) return std::nullopt;
  if (const auto* page = std::get_if<Page>(answer)) return FlatAnswer{page->accounts, page->omitted, page->next};
  if (const auto* page = std::get_if<RegisterPage>(answer))
    return FlatAnswer{.accounts = page->accounts, .extent = page->positions};
  if (const auto* top = std::get_if<TopPosition>(answer)) return FlatAnswer{.extent = top->position};
  if (const auto* found = std::get_if<Profiles>(answer)) {
    return FlatAnswer{.accounts = found->accounts, .followers = found->followers, .following = found->following};
  }
  return FlatAnswer{};
}

}  // namespace saunter
