#include "tests/contract/rig.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace saunter::contract {

const std::vector<Pairing>& pairings() {
  static const std::vector<Pairing> all{
      {"mock", "mock"},
      {"twitter", "twitter", "secret"},
      {"twitter_login", "twitter", "secret", "client"},
      {"twitter_quirks", "twitter", "secret", "", "post_count,missing_404,reversed_batches,code_88,old_problem_host"},
      {"weibo", "weibo", "secret"},
      {"weibo_quirks", "weibo", "secret", "", "quoted_numbers,errors_200,bare_empty,strict_count"},
      {"bluesky", "bluesky"},
      {"bluesky_login", "bluesky", "secret", "u1.test", "login_required,single_use_refresh,trailing_page"},
      {"mastodon", "mastodon"},
      {"mastodon_quirks", "mastodon", "secret", "", "closed,before_4_3"},
      {"github_rest", "github"},
      {"github_graphql", "github", "secret"},
      {"github_quirks", "github", "secret", "", "private_unlisted,limit_429,new_limit_type,free_counts,resource_limit"},
      {"gitea", "gitea", "secret"},
      {"gitea_quirks", "gitea", "secret", "", "small_pages"},
  };
  return all;
}

INSTANTIATE_TEST_SUITE_P(Every, Contract, testing::ValuesIn(pairings()), testing::PrintToStringParamName());

const Pairing& pairing_named(std::string_view name) { return *std::ranges::find(pairings(), name, &Pairing::name); }

Graph sample_graph() {
  constexpr std::size_t size = 300;
  std::vector<std::uint64_t> ids(size);
  std::iota(ids.begin(), ids.end(), 1);
  std::vector<Follow> follows;
  for (std::size_t at = 1; at < size; ++at) {
    follows.push_back({key_at(at), key_at(at - 1)});
    if (at <= 250) follows.push_back({key_at(at), key_at(0)});
    if (at >= 2 && at < 202) follows.push_back({key_at(at), key_at(1)});
    if (at >= 202 && at < 282) follows.push_back({key_at(0), key_at(at)});
  }
  Graph graph{std::move(ids), std::move(follows), false};
  for (std::size_t at = 0; at < size; ++at) {
    graph.attributes["label"].push_back(at % 3 == 0 ? 1 : 0);
    graph.texts["description"].push_back("=\"quoted\" \\ 安\n" + std::to_string(at + 1));
  }
  return graph;
}

Rig::Rig(const Pairing& pairing, MockOptions options, Graph served, std::vector<std::string> fields)
    : api(pairing.api), graph(std::make_shared<Graph>(std::move(served))) {
  options.emplace("quota", "off");
  if (options["quota"] == "own") options.erase("quota");
  options["quirks"] += "," + pairing.quirks;
  network = make_simulated_network(api, graph, options);
  adapter = network_named(api).make(
      {.url = "http://127.0.0.1:1", .token = pairing.token, .login = pairing.login, .fields = std::move(fields)});
}

Reading Rig::send(const Question& question) {
  const Call call = adapter->call(question);
  const Served served = network->serve(call.request, now);
  Reading reading = adapter->read(question, call.request, served.response, now);
  EXPECT_LE(reading.records, call.most_records) << call.request.url;
  ++spent.requests;
  spent.records += reading.records;
  spent.money = spent.money + traits().costs.price_per_record * reading.records;
  return reading;
}

Reading Rig::ask(const Question& question) {
  for (int tries = 0; tries < 12; ++tries) {
    const bool logs_in = adapter->needs_login();
    Question sent = logs_in ? Question{LogIn{}} : question;
    if (auto* list = std::get_if<ListPage>(&sent.kind)) list->limit = std::min(list->limit, traits().costs.page_size);
    Reading reading = send(sent);
    if (!is<AskAgain>(reading) && !(logs_in && is<Answer>(reading))) return reading;
  }
  throw std::runtime_error("the adapter keeps asking again");
}

FlatAnswer Rig::answer(Question question) {
  FlatAnswer whole;
  for (int requests = 0; requests < 2000; ++requests) {
    Reading reading = ask(question);
    if (!flat_answer(reading.outcome)) throw std::runtime_error(describe(reading.outcome));
    auto part = *flat_answer(reading.outcome);
    part.accounts.insert(part.accounts.begin(), whole.accounts.begin(), whole.accounts.end());
    part.omitted += whole.omitted;
    whole = std::move(part);
    if (!whole.next) return whole;
    question.cursor = *whole.next;
  }
  throw std::runtime_error("the answer does not end");
}

std::string Rig::handle(std::uint64_t id) const { return "u" + std::to_string(id) + (api == "bluesky" ? ".test" : ""); }

AccountRecord Rig::resolve(std::uint64_t id) { return answer({Resolve{{handle(id)}}}).accounts.at(0); }

Subject Rig::subject(std::uint64_t id) {
  if (api != "bluesky") return {std::to_string(id), handle(id)};
  // A DID depends on the id alone, so a tidy network tells it for an account in any state.
  Rig tidy{pairing_named("bluesky"), {}, Graph{{id}, {}, false}};
  return {tidy.resolve(id).id, handle(id)};
}

Question Rig::look_up(std::uint64_t id) { return {LookUp{{subject(id)}}}; }

Question Rig::first_page(std::uint64_t id, Direction direction, std::uint32_t limit) {
  if (traits().costs.profile_carries_lists) return look_up(id);
  return {ListPage{subject(id), direction, limit == 0 ? traits().costs.page_size : limit}};
}

std::vector<AccountRecord> Rig::list(std::uint64_t id, Direction direction, std::uint32_t limit) {
  const FlatAnswer whole = answer(first_page(id, direction, limit));
  if (!traits().costs.profile_carries_lists) return whole.accounts;
  std::vector<AccountRecord> entries = direction == Direction::followers ? whole.followers : whole.following;
  for (AccountRecord& entry : entries) entry.handle = "u" + entry.id;
  return entries;
}

std::vector<std::string> Rig::true_list(std::uint64_t id, Direction direction) const {
  std::vector<std::string> handles;
  for (const AccountKey entry : graph->list(*graph->find(id), direction)) handles.push_back(handle(graph->id(entry)));
  return handles;
}

std::vector<std::string> handles_of(const std::vector<AccountRecord>& accounts) {
  std::vector<std::string> handles(accounts.size());
  std::ranges::transform(accounts, handles.begin(), &AccountRecord::handle);
  return handles;
}

std::string describe(const Outcome& outcome) {
  constexpr std::array<const char*, std::variant_size_v<Outcome>> names{
      "Answer", "Continued", "Unlistable", "CursorExpired", "Fault", "Limited", "AskAgain", "Stop"};
  return std::visit(
      [&](const auto& kind) -> std::string {
        if constexpr (requires { kind.reason; }) return names[outcome.index()] + (": " + kind.reason);
        return names[outcome.index()];
      },
      outcome);
}

}  // namespace saunter::contract
