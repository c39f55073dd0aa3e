#include "tests/adapters/talk.hpp"

#include <fmt/format.h>

namespace saunter::talk {
namespace {

struct OutcomeText {
  std::string operator()(const Answer& answer) const { return (*this)(*flat_answer(answer)); }
  std::string operator()(const Continued& step) const { return (*this)(*flat_answer(step)); }
  std::string operator()(const FlatAnswer& answer) const {
    std::string text = "answer";
    for (const auto& account : answer.accounts) {
      text += fmt::format(" [{} {} {}", account.id.empty() ? "-" : account.id,
                          account.handle.empty() ? "-" : account.handle, name_of(account.state));
      text += account.counts ? fmt::format(" {}/{}]", account.counts->followers, account.counts->following) : "]";
    }
    if (answer.omitted > 0) text += fmt::format(" omitted={}", answer.omitted);
    if (answer.extent > 0) text += fmt::format(" extent={}", answer.extent);
    return answer.next ? text + " next=" + *answer.next : text;
  }
  std::string operator()(const Unlistable& list) const { return fmt::format("unlistable {}", name_of(list.state)); }
  std::string operator()(const CursorExpired& /*unused*/) const { return "cursor expired"; }
  std::string operator()(const Fault& fault) const { return "fault: " + fault.reason; }
  std::string operator()(const Limited& limit) const {
    return fmt::format("{} {} s: {}", limit.wait ? "wait" : "back off from",
                       limit.wait.value_or(limit.back_off_from) / std::chrono::seconds{1}, limit.reason);
  }
  std::string operator()(const AskAgain& /*unused*/) const { return "ask again"; }
  std::string operator()(const Stop& stop) const {
    return (stop.needs_person ? "needs a person: " : "stop: ") + stop.reason;
  }
};

bool fits(std::string_view text, std::string_view pattern) {
  const auto gap = pattern.find("...");
  if (gap == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, gap))) return false;
  for (auto at = gap; at <= text.size(); ++at) {
    if (fits(text.substr(at), pattern.substr(gap + 3))) return true;
  }
  return false;
}

}  // namespace

Question look_up(std::initializer_list<const char*> ids) {
  LookUp asked;
  for (const auto* id : ids) asked.accounts.push_back({.id = id});
  return {asked};
}

Question resolve(std::initializer_list<const char*> handles) { return {Resolve{{handles.begin(), handles.end()}}}; }

Question followers(const char* id, const char* cursor, std::uint32_t limit) {
  return {ListPage{{id, "ann"}, Direction::followers, limit}, cursor};
}

Question following(const char* id) { return {ListPage{{id, "ann"}, Direction::following, 50}}; }

Question probe(std::initializer_list<std::uint64_t> positions) { return {Probe{positions}}; }

Talk::Talk(std::string_view api, AdapterSettings settings) {
  if (settings.url.empty()) settings.url = "https://api.test";
  adapter = network_named(api).make(settings);
}

std::string Talk::hear(const Question& question, int status, const std::string& body, const Headers& headers) {
  ++requests;
  reading = adapter->read(question, request(question), {status, headers, body}, now);
  answered = flat_answer(reading.outcome);
  return std::visit(OutcomeText{}, reading.outcome);
}

void Talk::expect(const Row& row) {
  const auto outcome = hear(row.question, row.status, row.body, row.headers);
  EXPECT_TRUE(fits(outcome, row.outcome))
      << "reply:    " << row.status << " " << row.body << "\nexpected: " << row.outcome << "\ngot:      " << outcome;
}

FlatAnswer Talk::converse(Question question, const std::function<HttpResponse(const std::string& url)>& server) {
  for (int step = 0; step < 100; ++step) {
    const auto response = server(request(question).url);
    hear(question, response.status, response.body, response.headers);
    if (!answer().next) return answer();
    question.cursor = *answer().next;
  }
  throw std::runtime_error{"the question never ends"};
}

void expect_rows(std::string_view api, std::initializer_list<Row> rows, const AdapterSettings& settings) {
  for (const auto& row : rows) Talk{api, settings}.expect(row);
}

std::uint64_t number_after(const std::string& url, std::string_view name) {
  return std::stoull(url.substr(url.find(name) + name.size()));
}

std::string in_seconds(std::int64_t seconds) { return std::to_string(start + seconds); }

}  // namespace saunter::talk
