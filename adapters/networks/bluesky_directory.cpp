#include "adapters/networks/bluesky_directory.hpp"

#include <algorithm>

#include "adapters/client/extent_search.hpp"
#include "adapters/client/records.hpp"

namespace saunter {
namespace {

std::uint64_t first_position(const Question& question) {
  const auto* run = question.as<ReadRegister>();
  return run != nullptr ? run->first : ExtentSearch{question.cursor}.position();
}

// An older directory reads `after` as a date, and so answers without sequence numbers, or with nothing.
Stop unnumbered_directory() {
  return {"the PLC directory gives no operations with sequence numbers; check network.directory_url", false};
}

}  // namespace

Url directory_page_url(const std::string& directory, const Question& question) {
  const auto* run = question.as<ReadRegister>();
  const std::uint64_t count = run != nullptr ? std::min<std::uint64_t>(run->count, directory_page_size) : 1;
  return Url{directory + "/export"}.with("after", first_position(question)).with("count", count);
}

Outcome read_directory_page(Reply& reply) {
  const auto operations = reply.body.items();
  const auto* run = reply.question.as<ReadRegister>();
  const std::uint64_t first = first_position(reply.question);
  RegisterPage page;
  std::uint64_t end = first;
  for (const Json entry : operations) {
    const auto number = entry["seq"].whole();
    if (!number && entry["operation"]) return unnumbered_directory();
    if (static_cast<std::uint64_t>(number.value_or(0)) <= end || !entry["operation"].is_object())
      throw MalformedReply{"it is not the directory's log from the number that was asked for"};
    end = static_cast<std::uint64_t>(*number);
    if (run != nullptr && end <= first + run->count && !entry["operation"]["prev"])
      page.accounts.push_back({opaque_id(entry["did"])});
  }
  if (run != nullptr) {
    page.is_blank = operations.empty();
    page.positions = operations.empty() ? run->count : std::min(end - first, run->count);
    return page;
  }
  Outcome next = ExtentSearch{reply.question.cursor}.step(operations.empty() ? std::nullopt : std::optional{end - 1});
  const auto* top = std::get_if<TopPosition>(std::get_if<Answer>(&next));
  return top != nullptr && top->position == 0 ? unnumbered_directory() : next;
}

}  // namespace saunter
