#include "adapters/mock/serving/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/errors.hpp"
#include "base/pieces.hpp"

namespace saunter {
namespace simulated::reading_options {
namespace {

// Thrown with the form that the value should have had.
struct Expected : std::runtime_error {
  using std::runtime_error::runtime_error;
};

double number(std::string_view text, double least, double most, const char* form) {
  const auto value = parse_number(text);
  if (!value || *value < least || *value > most) throw Expected{form};
  return *value;
}

Duration in_milliseconds(double seconds) { return Duration{std::llround(seconds * 1000)}; }
Duration milliseconds(std::string_view text) {
  return Duration{std::llround(number(text, 0, 3.6e6, "milliseconds, from 0 to 3600000"))};
}
Duration seconds(std::string_view text) { return in_milliseconds(number(text, 0.001, 1e9, "seconds, above 0")); }
Duration signed_seconds(std::string_view text) {
  return in_milliseconds(number(text, -1e8, 1e8, "seconds, from -100000000 to 100000000"));
}
double share(std::string_view text) { return number(text, 0, 1, "a share from 0 to 1, such as 0.05"); }
Money dollars(std::string_view text) {
  return Money::from_dollars(number(text, 0, 1e9, "dollars as a plain number, such as 2.50"));
}
Money price(std::string_view text) { return Money::from_dollars(number(text, 0, 100, "dollars, from 0 to 100")); }

std::uint64_t whole(std::string_view text) {
  const auto value = parse_whole(text);
  if (!value) throw Expected{"a whole number"};
  return *value;
}

std::int64_t limit(std::string_view text) {
  if (text == "off") return unlimited;
  const std::uint64_t value = parse_whole(text).value_or(0);
  if (value == 0) throw Expected{"a whole number above 0, or off"};
  return static_cast<std::int64_t>(std::min<std::uint64_t>(value, unlimited));
}

std::uint64_t spacing(std::string_view text) {
  const std::uint64_t value = parse_whole(text).value_or(0);
  if (value < 1 || value > 1'000'000) throw Expected{"a whole number from 1 to 1000000"};
  return value;
}

bool yes_or_no(std::string_view text) {
  if (text != "true" && text != "false") throw Expected{"true or false"};
  return text == "true";
}

bool is_today(std::string_view text) {
  if (text != "2012" && text != "today") throw Expected{"2012 or today"};
  return text == "today";
}

bool is_forbid(std::string_view text) {
  if (text != "allow" && text != "forbid") throw Expected{"allow or forbid"};
  return text == "forbid";
}

std::string token(std::string_view text) {
  if (text.empty()) throw Expected{"a token"};
  return std::string{text};
}

std::vector<std::string> words(std::string_view text) {
  const auto found = pieces_of(text, ",");
  return {found.begin(), found.end()};
}

Spell spell(std::string_view text) {
  const char* form = "START:LENGTH in seconds, such as 60:600";
  const auto parts = split_at(text, ':');
  if (parts.size() != 2) throw Expected{form};
  return {in_milliseconds(number(parts[0], 0, 1e9, form)), in_milliseconds(number(parts[1], 0, 1e9, form))};
}

Chosen accounts(std::string_view text) {
  if (text == "all") return {.all = true};
  Chosen chosen;
  for (const std::string& word : words(text)) {
    const auto id = parse_whole(word);
    if (!id) throw Expected{"ids with commas between them, or all"};
    chosen.ids.insert(*id);
  }
  return chosen;
}

std::vector<FaultKind> fault_kinds(std::string_view text) {
  constexpr std::array<std::string_view, 9> names{"5xx",   "html_504", "html_200",  "cut_json", "cut_body",
                                                  "reset", "stall",    "stray_429", "html_404"};
  std::vector<FaultKind> kinds;
  for (const std::string& word : words(text)) {
    const auto* found = std::ranges::find(names, word);
    if (found == names.end()) throw Expected{fmt::format("any of {}", fmt::join(names, ","))};
    kinds.push_back(static_cast<FaultKind>(found - names.begin()));
  }
  return kinds;
}

Lie lie(std::string_view text) {
  constexpr std::array<std::string_view, 6> names{"none",        "missing",     "zero_counts",
                                                  "empty_lists", "short_lists", "empty_register"};
  const auto* found = std::ranges::find(names, text);
  if (found == names.end()) throw Expected{fmt::format("one of {}", fmt::join(names, ", "))};
  return static_cast<Lie>(found - names.begin());
}

struct Entry {
  MockOptionInfo info;
  void (*store)(Settings& settings, std::string_view text);
};

template <auto member, auto parse>
constexpr Entry option(std::string_view name, std::string_view help) {
  return {{name, help}, [](Settings& settings, std::string_view text) { settings.*member = parse(text); }};
}

constexpr std::array entries{
    option<&Settings::latency, milliseconds>("latency", "Milliseconds before each reply"),
    option<&Settings::jitter, milliseconds>("jitter", "Up to this many more milliseconds, at random"),
    option<&Settings::quota, limit>("quota", "Requests in a window, or off (default: the API's own)"),
    option<&Settings::window, seconds>("window", "Seconds in a quota window (default: the API's own)"),
    option<&Settings::token, token>("token", "The only token accepted (default: any)"),
    option<&Settings::token_lifetime, seconds>("token_lifetime", "Seconds until a token expires"),
    option<&Settings::price, price>("price", "Dollars for each record (default: the API's own)"),
    option<&Settings::credit, dollars>("credit", "Dollars that can be spent, after which replies are 402"),
    option<&Settings::todays_rules, is_today>("rules", "Weibo's rules: 2012 (default) or today"),
    option<&Settings::robots_forbidden, is_forbid>("robots", "What robots.txt says: allow (default) or forbid"),
    option<&Settings::faults, share>("faults", "The share of requests that fail"),
    option<&Settings::fault_kinds, fault_kinds>(
        "fault_kinds", "Any of 5xx,html_504,html_200,cut_json,cut_body,reset,stall,stray_429,html_404 (default: all)"),
    option<&Settings::fault_seed, whole>("fault_seed", "Decides which requests fail, and the jitter"),
    option<&Settings::faults_for, seconds>("faults_for", "Seconds after which the faults stop"),
    option<&Settings::outage, spell>("outage", "START:LENGTH in seconds from the first request: every reply is 503"),
    option<&Settings::empty_spell, spell>("empty_spell", "START:LENGTH likewise: every list is 200 and empty"),
    option<&Settings::false_spell, spell>("false_spell", "START:LENGTH likewise: replies are well-formed but false"),
    option<&Settings::false_kind, lie>(
        "false_kind", "How: missing (default), zero_counts, empty_lists, short_lists or empty_register"),
    option<&Settings::partial_outage, spell>("partial_outage", "START:LENGTH likewise: some accounts give 500"),
    option<&Settings::partial_share, share>("partial_share", "The share of accounts that do (default: 0.01)"),
    option<&Settings::failing, accounts>("failing", "Ids for which every request gives 500"),
    option<&Settings::failing_lists, accounts>("failing_lists", "Ids whose lists give 500"),
    option<&Settings::clock_skew, signed_seconds>("clock_skew", "Seconds by which the server's clock is ahead"),
    option<&Settings::short_pages, share>("short_pages", "The share of pages that are short although more follow"),
    option<&Settings::empty_pages, share>("empty_pages", "The share of pages that come after an empty one"),
    option<&Settings::repeating_cursor, accounts>("repeating_cursor", "Ids, or all, whose second page leads to itself"),
    option<&Settings::cursor_lifetime, seconds>("cursor_lifetime", "Seconds until a cursor expires"),
    option<&Settings::list_cap, limit>("list_cap", "Entries after which a list ends, or off (default: the API's own)"),
    option<&Settings::churn, share>("churn", "The share of follows that change in an hour; accounts rename and vanish"),
    option<&Settings::list_share, share>("list_share", "The share of each list that is shown (default: 1)"),
    option<&Settings::renamed, share>("renamed", "The share of accounts that are called rN in place of uN"),
    option<&Settings::swapped, share>("swapped", "The share of accounts that have swapped handles with another"),
    option<&Settings::opted_out, share>("opted_out", "The share of accounts that have opted out, besides"),
    option<&Settings::untidy, share>("untidy", "The share of accounts that are private, suspended or opted out"),
    option<&Settings::outside, share>("outside", "The share of accounts that are remote, or organisations"),
    option<&Settings::seed, whole>("seed", "Decides the pages and accounts that those options pick"),
    option<&Settings::long_ids, yes_or_no>("long_ids", "true: ids of 19 digits"),
    option<&Settings::id_spacing, spacing>("sparse_ids", "One id in so many is in use"),
    option<&Settings::padded, yes_or_no>("padded", "true: names and descriptions of a realistic length"),
    option<&Settings::quirks, words>("quirks", "Switches for what an API may or may not do, with commas between them"),
};

constexpr auto infos = [] {
  std::array<MockOptionInfo, entries.size()> all{};
  std::ranges::transform(entries, all.begin(), &Entry::info);
  return all;
}();

void store(Settings& settings, const std::string& name, const std::string& text) {
  const auto* found = std::ranges::find(entries, name, [](const Entry& entry) { return entry.info.name; });
  if (found == entries.end()) {
    std::array<std::string_view, infos.size()> names;
    std::ranges::transform(infos, names.begin(), &MockOptionInfo::name);
    throw UsageError(fmt::format("the mock has no option \"{}\"; it has {}", name, fmt::join(names, ", ")));
  }
  try {
    found->store(settings, text);
  } catch (const Expected& form) {
    throw UsageError(fmt::format("the mock's option {} takes {}, found \"{}\"", name, form.what(), text));
  }
}

}  // namespace
}  // namespace simulated::reading_options

std::span<const MockOptionInfo> mock_options() { return simulated::reading_options::infos; }

simulated::Settings simulated::read_settings(const MockOptions& options, Settings settings) {
  for (const auto& [name, text] : options) reading_options::store(settings, name, text);
  return settings;
}

}  // namespace saunter
