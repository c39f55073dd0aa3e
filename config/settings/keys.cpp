#include "config/settings/keys.hpp"

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "base/faults.hpp"
#include "config/files/account_list.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

std::uint32_t small_count(const Setting& setting, std::uint32_t least, std::uint32_t most) {
  return static_cast<std::uint32_t>(setting.whole(least, most));
}

std::int64_t budget_count(const Setting& setting) {
  return static_cast<std::int64_t>(setting.whole(1, 1'000'000'000'000'000));
}

// No message shows the address, which could hold a secret.
std::string server_address(const Setting& setting) {
  std::string url = setting.text();
  const std::size_t scheme_end = url.find("://");
  const std::string scheme = ascii_lower(url.substr(0, scheme_end));
  if (scheme_end == std::string::npos || (scheme != "http" && scheme != "https")) {
    setting.fail("must begin with https:// or http://");
  }
  url.replace(0, scheme_end, scheme);
  if (url.find_first_of("@?# \\") != std::string::npos) {
    setting.fail("must be the server's address alone, such as \"https://example.org\"; a token goes in token_file");
  }
  if (url.size() == scheme_end + 3 || url[scheme_end + 3] == '/') setting.fail("names no server");
  url.erase(url.find_last_not_of('/') + 1);
  return url;
}

std::string listen_address(const Setting& setting) {
  std::string address = setting.type == Setting::Type::whole ? ":" + setting.value : setting.text();
  const std::size_t colon = address.rfind(':');
  const auto port = colon == std::string::npos ? std::nullopt : parse_whole(address.substr(colon + 1));
  if (!port || *port > 65535 || address.find('/') != std::string::npos) {
    setting.reject("a port, or HOST:PORT such as \"127.0.0.1:9090\"");
  }
  return colon == 0 ? "127.0.0.1" + address : address;
}

void add_accounts(const Setting& setting, std::vector<NamedAccount>& accounts) {
  Faults faults;
  const std::vector<Setting> parts = setting.items.empty() ? setting.list() : std::vector<Setting>{};
  for (const Setting& item : setting.items.empty() ? parts : setting.items) {
    const bool is_id = item.type == Setting::Type::whole && !item.value.starts_with('-');
    if (!is_id && item.type != Setting::Type::text) item.reject("a list of ids, @handles or profile links in quotes");
    faults.attempt([&] { accounts.push_back(account_named(is_id ? item.value : item.text(), item.origin)); });
  }
  faults.refuse();
}

void read_fields(const Setting& setting, Config& config) {
  auto& fields = config.network.fields;
  for (const Setting& item : setting.list()) {
    std::string field = ascii_lower(item.text());
    if (std::ranges::find(fields, field) == fields.end()) fields.push_back(std::move(field));
  }
}

// Ranges that overlap would make some ids twice as likely.
void read_id_ranges(const Setting& setting, Config& config) {
  constexpr std::string_view form = "a list of [first, last] pairs, such as [[1, 5000000]]";
  if (setting.type != Setting::Type::list) setting.reject(form);
  for (const Setting& range : setting.items) {
    if (range.items.size() != 2) range.reject(form);
    const std::uint64_t first = range.items[0].large_whole(), last = range.items[1].large_whole();
    if (first > last) range.fail("has a range that ends before it begins");
    config.id_ranges.emplace_back(first, last);
  }
  std::ranges::sort(config.id_ranges);
  const auto overlap = [](const auto& lower, const auto& upper) { return lower.second >= upper.first; };
  if (std::ranges::adjacent_find(config.id_ranges, overlap) != config.id_ranges.end()) {
    setting.fail("has ranges that overlap; join them into one");
  }
}

void read_max_degree(const Setting& setting, Config& config) {
  config.walk.max_degree = setting.value == "off" ? no_degree_limit : small_count(setting, 1, no_degree_limit);
}

void read_known_degrees(const Setting& setting, Config& config) {
  static constexpr std::array<std::string_view, 2> names{"epochs", "live"};
  config.walk.tuning.known_degrees = static_cast<KnownDegrees>(setting.choice(names));
}

// A generator's name stays as it is; whatever else is a path.
void read_mock_graph(const Setting& setting, Config& config) {
  const std::string name = setting.text();
  const bool is_generator = name.find(':') != std::string::npos && name.find('/') == std::string::npos;
  config.mock->graph = is_generator ? name : setting.path().string();
}

}  // namespace

std::span<const ConfigKey> config_keys() {
  using S = const Setting&;
  using C = Config&;
  static constexpr auto keys = std::to_array<ConfigKey>({
      {"database", [](S s, C c) { c.database = s.path(); }},

      {"network.api", [](S s, C c) { c.network.api = ascii_lower(s.text()); }},
      {"network.url", [](S s, C c) { c.network.url = server_address(s); }},
      {"network.directory_url", [](S s, C c) { c.network.directory_url = server_address(s); }},
      {"network.relay_url", [](S s, C c) { c.network.relay_url = server_address(s); }},
      {"network.token_file", nullptr},
      {"network.login", [](S s, C c) { c.network.login = s.text(); }},
      {"network.contact", [](S s, C c) { c.network.contact = s.text(); }},
      {"network.fields", read_fields},
      {"network.ca_file", [](S s, C c) { c.network.ca_file = s.path(); }},
      {"network.price_per_record", [](S s, C c) { c.network.price_per_record = s.money(0); }},
      {"network.requests_per_second", [](S s, C c) { c.network.requests_per_second = s.number(0.0001, 1'000'000); }},
      {"network.max_parallel", [](S s, C c) { c.network.max_parallel = small_count(s, 1, 1024); }},
      {"network.timeout", [](S s, C c) { c.network.timeout = Duration{std::llround(s.number(0.01, 3600) * 1000)}; }},

      {"walk.method", [](S s, C c) { c.walk.method = static_cast<Method>(s.choice(method_names())); }},
      {"walk.walkers", [](S s, C c) { c.walk.walkers = small_count(s, 1, 1024); }},
      {"walk.seeds", [](S s, C c) { add_accounts(s, c.seeds); }},
      {"walk.seeds_file", nullptr},
      {"walk.exclude", [](S s, C c) { add_accounts(s, c.excluded); }},
      {"walk.exclude_file", nullptr},
      {"walk.id_ranges", read_id_ranges},
      {"walk.random_seed", [](S s, C c) { c.random_seed = s.large_whole(); }},
      {"walk.max_degree", read_max_degree},
      {"walk.burn_in", [](S s, C c) { c.walk.burn_in = s.share(0, 0.9); }},
      {"walk.cost_reduction", [](S s, C c) { c.walk.tuning.cost_reduction = s.truth(); }},
      {"walk.known_degrees", read_known_degrees},
      {"walk.phi", [](S s, C c) { c.walk.tuning.phi = s.share(0, 1); }},
      {"walk.beta", [](S s, C c) { c.walk.tuning.beta = s.number(0, 4); }},
      {"walk.warmup", [](S s, C c) { c.walk.tuning.warmup = small_count(s, 0, 1'000'000'000); }},
      {"walk.delta", [](S s, C c) { c.walk.tuning.delta = s.number(0, 1); }},
      {"walk.gamma", [](S s, C c) { c.walk.tuning.gamma = small_count(s, 1, 1'000'000); }},

      {"budget.requests", [](S s, C c) { c.budget.requests = budget_count(s); }},
      {"budget.queries", [](S s, C c) { c.budget.queries = budget_count(s); }},
      {"budget.records", [](S s, C c) { c.budget.records = budget_count(s); }},
      {"budget.money", [](S s, C c) { c.budget.money = s.money(0.000001); }},
      {"budget.steps", [](S s, C c) { c.budget.steps = static_cast<std::int64_t>(s.whole(1, 1'000'000'000)); }},
      {"budget.until", [](S s, C c) { c.budget.until = s.time(); }},
      {"budget.precision", [](S s, C c) { c.budget.precision = s.share(0.0001, 0.9); }},

      {"monitor.listen", [](S s, C c) { c.listen = listen_address(s); }},

      {"mock.graph", read_mock_graph},
      {"mock.mutual", [](S s, C c) { c.mock->mutual = s.truth(); }},
  });
  return keys;
}

}  // namespace saunter
