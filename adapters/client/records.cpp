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
  names.reserve(question.subjects.size() + question.positions.size());
  for (const auto position : question.positions) names.push_back(std::to_string(position));
  for (const auto& [id, handle] : question.subjects) {
    names.push_back(question.kind == Question::Kind::resolve ? ascii_lower(handle) : id);
  }
  return names;
}

std::string comma_list(const std::vector<std::string>& names) { return fmt::format("{}", fmt::join(names, ",")); }

Answer matched_to(const Question& question, const std::vector<AccountRecord>& found) {
  const bool by_handle = question.kind == Question::Kind::resolve;
  boost::unordered_flat_map<std::string, const AccountRecord*> by_name;
  by_name.reserve(found.size());
  for (const auto& account : found) by_name.try_emplace(by_handle ? ascii_lower(account.handle) : account.id, &account);

  Answer answer;
  for (const auto& name : names_asked(question)) {
    const auto match = by_name.find(name);
    answer.accounts.push_back(match != by_name.end()
                                  ? *match->second
                                  : AccountRecord{.id = question.kind == Question::Kind::look_up ? name : "",
                                                  .handle = by_handle ? name : "",
                                                  .state = AccountState::missing});
  }
  return answer;
}

Answer answer_of(AccountRecord account) {
  Answer answer;
  answer.accounts.push_back(std::move(account));
  return answer;
}

Outcome nobody_there(const Question& question, AccountState state) {
  if (question.kind == Question::Kind::list) return Unlistable{state};
  auto answer = matched_to(question, {});
  for (auto& account : answer.accounts) account.state = state;
  return answer;
}

Answer continued_at(std::string cursor) { return {.next = std::move(cursor)}; }

}  // namespace saunter
