// The input is a byte that picks the client, a byte that picks the question, and a run of replies: each a status line,
// header lines, an empty line and a body. The first corpus is recorded from the simulated networks.
#include <fmt/format.h>
#include <simdjson.h>

#include <fstream>

#include "adapters/adapter.hpp"
#include "adapters/client/records.hpp"
#include "adapters/mock/simulated_network.hpp"
#include "lab/generators/generators.hpp"
#include "tests/adapters/flat_answer.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace saunter {
namespace {

constexpr std::string_view secret = "s3cret-0123456789";
constexpr WallTime start_time{std::chrono::seconds{1'800'000'000}};
constexpr std::size_t question_kinds = 10;

struct FuzzedClient {
  const NetworkInfo* network = nullptr;
  AdapterSettings settings;
  std::vector<Subject> subjects;
};

std::vector<FuzzedClient> clients;

// Empty where the client is never asked that.
std::optional<Question> question_for(const FuzzedClient& client, const Adapter& adapter, std::size_t kind) {
  const Traits& traits = adapter.traits();
  const auto subjects = [&](std::size_t most) {
    return std::vector<Subject>(client.subjects.data(),
                                client.subjects.data() + std::min(most, client.subjects.size()));
  };
  if (kind == 0) return Question{LookUp{subjects(traits.costs.batch_size)}};
  if (kind == 1) {
    Resolve resolve;
    for (const Subject& subject : subjects(traits.resolve_batch)) resolve.handles.push_back(subject.handle);
    return Question{resolve};
  }
  if (kind <= 3 && !traits.costs.profile_carries_lists) {
    return Question{ListPage{client.subjects.at(0), static_cast<Direction>(kind - 2), 2}};
  }
  if (kind == 4 || kind == 5) {
    Probe probe{{kind == 4 ? 3U : 1000U, 5}};
    probe.positions.resize(std::min(traits.costs.probe_batch, 2U));
    return Question{probe};
  }
  if (kind == 6 && traits.id_ranges.empty()) return Question{Extent{}};
  if (kind == 7 && std::ranges::any_of(traits.buckets, &Bucket::polled)) return Question{QuotaPoll{}};
  const bool has_runs = traits.costs.register_costs.kind >= RegisterCosts::Kind::listed;
  if (kind == 8 && has_runs) return Question{ReadRegister{3, 6}};
  if (kind == 9 && has_runs) return Question{Extent{.of_register = true}};
  return std::nullopt;
}

bool is_utf8(std::string_view text) { return simdjson::validate_utf8(text.data(), text.size()); }

void check_answer(const Question& question, const FlatAnswer& answer, const AdapterSettings& settings) {
  for (const auto* records : {&answer.accounts, &answer.followers, &answer.following}) {
    for (const AccountRecord& record : *records) {
      insist(is_utf8(record.id) && is_utf8(record.handle), "ids and handles are UTF-8");
      insist(record.fields.empty() || record.fields.size() == settings.fields.size(), "one value for each field");
      for (const auto& field : record.fields) insist(is_utf8(field.value_or("")), "fields are UTF-8");
      insist(!question.is<ListPage>() || !record.id.empty(), "a list's entries have ids");
    }
  }
  if (const auto* run = question.as<ReadRegister>()) {
    return insist(answer.extent > 0 && answer.extent <= run->count && answer.accounts.size() <= answer.extent,
                  "a page of the register stays within the positions asked for");
  }
  if (question.is<ListPage>() || answer.next) return;
  insist(answer.accounts.size() == names_asked(question).size(), "one record for each subject");
}

void check_reading(const Question& question, const Reading& reading, const Adapter& adapter,
                   const AdapterSettings& settings) {
  insist(reading.records >= 0, "records are not negative");
  for (const QuotaReport& report : reading.quotas)
    insist(report.bucket < adapter.traits().buckets.size(), "buckets exist");
  if (const auto answer = flat_answer(reading.outcome)) check_answer(question, *answer, settings);
  std::visit(
      [&](const auto& outcome) {
        if constexpr (requires { outcome.reason; }) {
          insist(settings.token.empty() || outcome.reason.find(secret) == std::string::npos,
                 "no reason shows the token");
        }
      },
      reading.outcome);
}

// Asks as the crawl does, logging in and following cursors, for as long as `reply_to` gives replies.
template <class ReplyTo>
std::optional<FlatAnswer> converse(const FuzzedClient& client, std::size_t kind, ReplyTo reply_to) {
  const auto adapter = client.network->make(client.settings);
  std::string cursor;
  while (std::optional<Question> question = question_for(client, *adapter, kind)) {
    question->cursor = cursor;
    if (adapter->needs_login()) question = Question{LogIn{}};
    const Call call = adapter->call(*question);
    const std::optional<HttpResponse> response = reply_to(call.request);
    if (!response) break;
    const Reading reading = adapter->read(*question, call.request, *response, start_time);
    check_reading(*question, reading, *adapter, client.settings);
    auto answer = flat_answer(reading.outcome);
    if (!answer || question->is<LogIn>()) continue;
    if (!answer->next) return answer;
    cursor = *answer->next;
  }
  return std::nullopt;
}

HttpResponse response_from(std::string_view text) {
  HttpResponse response{.status = static_cast<int>(parse_whole(text.substr(0, 3)).value_or(200))};
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;) {
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(end + 1);
    if (line.empty()) break;
    const std::size_t colon = line.find(':');
    if (colon != std::string_view::npos) response.headers.emplace_back(line.substr(0, colon), line.substr(colon + 1));
  }
  response.body = text;
  return response;
}

// Converses with a simulated network, and appends its replies to `input`.
std::optional<FlatAnswer> record(const FuzzedClient& client, std::size_t kind, const MockOptions& options,
                                 std::string& input) {
  static const auto graph = std::make_shared<const Graph>(*generate_graph("ba:12,m=2", true));
  const auto network = make_simulated_network(client.network->api, graph, options);
  int replies = 0;
  return converse(client, kind, [&](const HttpRequest& request) -> std::optional<HttpResponse> {
    if (++replies > 4) return std::nullopt;
    HttpResponse response = network->serve(request, start_time).response;
    input += fmt::format("{}\n", response.status);
    for (const auto& [name, value] : response.headers) input += fmt::format("{}:{}\n", name, value);
    input += fmt::format("\n{}{}", response.body, part_end);
    return response;
  });
}

void add_client(const NetworkInfo& network, std::string_view token, std::string_view login) {
  const std::string suffix = network.api == "bluesky" ? ".test" : "";
  FuzzedClient client{&network,
                      {.url = "http://127.0.0.1:1", .token = std::string{token}, .login = std::string{login}},
                      {{"", "u1" + suffix}}};
  client.settings.fields.assign(network.fields.begin(), network.fields.end());
  std::vector<Subject> resolved;
  for (const char* handle : {"u1", "u2", "u3"}) {
    std::string unused;
    client.subjects = {{"", handle + suffix}};
    const auto answer = record(client, 1, {}, unused);
    insist(answer && !answer->accounts.at(0).id.empty(), "the simulated network resolves its handles");
    resolved.push_back({answer->accounts[0].id, answer->accounts[0].handle});
  }
  client.subjects = resolved;
  clients.push_back(client);
}

void record_corpus(const std::string& folder) {
  const std::vector<MockOptions> situations{
      {}, {{"untidy", "0.9"}}, {{"quota", "1"}}, {{"token", "another"}}, {{"faults", "0.6"}}, {{"credit", "0.02"}}};
  for (std::size_t client = 0; client < clients.size(); ++client) {
    for (std::size_t kind = 0; kind < question_kinds; ++kind) {
      for (std::size_t situation = 0; situation < situations.size(); ++situation) {
        std::string input{static_cast<char>(client), static_cast<char>(kind)};
        record(clients[client], kind, situations[situation], input);
        std::ofstream{fmt::format("{}/{}-{}-{}", folder, client, kind, situation), std::ios::binary} << input;
      }
    }
  }
}

}  // namespace
}  // namespace saunter

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace saunter;
  for (const NetworkInfo& network : networks()) {
    if (!network.needs_token) add_client(network, "", "");
    if (network.api != "mock") add_client(network, secret, network.api == "bluesky" ? "u1.test" : "");
  }
  if (const char* folder = std::getenv("SAUNTER_RECORD_CORPUS")) record_corpus(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace saunter;
  if (size < 2) return 0;
  std::string_view replies = fuzz_text(data + 2, size - 2);
  converse(clients[data[0] % clients.size()], data[1] % question_kinds, [&](const HttpRequest&) {
    return replies.empty() ? std::nullopt : std::optional{response_from(take_part(replies))};
  });
  return 0;
}
