#include "adapters/networks/bluesky_relay.hpp"

#include "adapters/client/extent_search.hpp"
#include "adapters/client/records.hpp"

namespace saunter {
namespace {

AccountRecord account_of_repo(Json repo) {
  AccountRecord record{.id = opaque_id(repo["did"])};
  if (repo["active"].flag() == false) {
    const auto status = repo["status"].text();
    record.state = status == "deactivated"                          ? AccountState::deactivated
                   : status == "takendown" || status == "suspended" ? AccountState::suspended
                                                                    : AccountState::missing;
  }
  return record;
}

// The first row above c favours accounts behind gaps. It is row c + 1 if the second is row c + 2, or if the first row
// above c + 1 is another. A probe's cursor holds the state and id of that candidate while the second page is fetched.
Outcome probed_row(const Question& question, const std::vector<Json>& repos, std::optional<std::uint64_t> last_row) {
  const auto first = repos.empty() ? AccountRecord{} : account_of_repo(repos[0]);
  if (question.cursor.empty()) {
    if (repos.empty()) return nobody_there(question);
    if (last_row == question.as<Probe>()->positions.at(0) + repos.size()) return answer_of(first);
    return Continued{std::to_string(static_cast<int>(first.state)) + first.id};
  }
  AccountRecord candidate{.id = question.cursor.substr(1),
                          .state = static_cast<AccountState>(question.cursor[0] - '0')};
  return candidate.id == first.id ? nobody_there(question) : answer_of(std::move(candidate));
}

}  // namespace

Url relay_page_url(const std::string& relay, const Question& question) {
  const auto row = question.is<Extent>() ? ExtentSearch{question.cursor}.position()
                                         : question.as<Probe>()->positions.at(0) + (question.cursor.empty() ? 0 : 1);
  return Url{relay + "/xrpc/com.atproto.sync.listRepos"}.with("limit", relay_page_size).with("cursor", row);
}

Outcome read_relay_page(Reply& reply) {
  const auto repos = reply.records_in(reply.body["repos"]);
  const auto cursor = reply.body["cursor"].text();
  const auto last_row = parse_whole(cursor);
  if (!cursor.empty() && !last_row) {
    return Stop{"the relay's cursors are not row numbers, so it allows no uniform draws; give walk.seeds", false};
  }
  if (reply.question.is<Probe>()) return probed_row(reply.question, repos, last_row);
  return ExtentSearch{reply.question.cursor}.step(repos.empty() ? std::nullopt : std::optional{0U});
}

}  // namespace saunter
