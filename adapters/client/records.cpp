#include "adapters/client/records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/ascii.hpp"

namespace saunter {

std::string decimal_id(Json value) {
  const auto id = value.whole();
  if (!id) throw MalformedReply{"an account in it has no numeric id"};
  return std::to_string(*id);
}

std::string opaque_id(Json value) {
  const auto id = value.text();
  if (id.empty()) return decimal_id(value);
  if (id.size() > 2048 || !std::ranges::all_of(id, is_visible_ascii)) {
    throw MalformedReply{"an account in it has an impossible id"};
  }
  return std::string{id};
}

std::optional<Counts> counts_of(Json followers, Json following) {
  const auto in = followers.whole(), out = following.whole();
  if (!in || !out || *in > INT32_MAX || *out > INT32_MAX) return std::nullopt;
  return Counts{static_cast<std::uint32_t>(*in), static_cast<std::uint32_t>(*out)};
}

std::vector<std::string> names_asked(const Question& question) {
  std::vector<std::string> names;
  if (const auto* look_up = question.as<LookUp>()) {
    for (const Subject& account : look_up->accounts) names.push_back(account.id);
  } else if (const auto* resolve = question.as<Resolve>()) {
    for (const std::string& handle : resolve->handles) names.push_back(ascii_lower(handle));
  } else if (const auto* probe = question.as<Probe>()) {
    for (const std::uint64_t position : probe->positions) names.push_back(std::to_string(position));
  } else if (const auto* list = question.as<ListPage>()) {
    names.push_back(list->owner.id);
  }
  return names;
}

std::string comma_list(const std::vector<std::string>& names) { return fmt::format("{}", fmt::join(names, ",")); }

Profiles matched_to(const Question& question, const std::vector<AccountRecord>& found) {
  const bool by_handle = question.is<Resolve>();
  boost::unordered_flat_map<std::string, const AccountRecord*> by_name;
  by_name.reserve(found.size());
  for (const auto& account : found) by_name.try_emplace(by_handle ? ascii_lower(account.handle) : account.id, &account);

  Profiles answer;
  for (const auto& name : names_asked(question)) {
    const auto match = by_name.find(name);
    answer.accounts.push_back(match != by_name.end() ? *match->second
                                                     : AccountRecord{.id = question.is<LookUp>() ? name : "",
                                                                     .handle = by_handle ? name : "",
                                                                     .state = AccountState::missing});
  }
  return answer;
}

Profiles answer_of(AccountRecord account) { return {{std::move(account)}}; }

Outcome nobody_there(const Question& question, AccountState state) {
  if (question.is<ListPage>()) return Unlistable{state};
  auto answer = matched_to(question, {});
  for (auto& account : answer.accounts) account.state = state;
  return answer;
}

}  // namespace saunter
