#include "daemon/fetch/network_setup.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>
#include <system_error>

#include "adapters/client/url.hpp"
#include "base/errors.hpp"
#include "config/files/text_file.hpp"
#include "daemon/fetch/named_people.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

std::string login_file(const Config& config) { return config.database.string() + "-login"; }

// A login is good only for the server and the account that made it.
std::string login_heading(const Config& config) {
  return fmt::format("{} {}\n", config.network.url, config.network.login);
}

std::string saved_login(const Config& config) {
  std::ostringstream saved;
  saved << std::ifstream(login_file(config)).rdbuf();
  const std::string heading = login_heading(config);
  return !config.mock && saved.view().starts_with(heading) ? saved.str().substr(heading.size()) : "";
}

template <class Make>
auto with_origin(const std::string& origin, Make make) {
  try {
    return make();
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{}: {}", origin, error.what()));
  }
}

AdapterSettings adapter_settings(const Config& config, const NetworkInfo& network) {
  const NetworkConfig& given = config.network;
  for (const std::string& field : given.fields) {
    if (std::ranges::count(network.fields, field) > 0) continue;
    throw UsageError(fmt::format("{}: {} has no field {}; the choices are {}", config.origin("network.fields"),
                                 network.title, shown(field), fmt::join(network.fields, ", ")));
  }
  AdapterSettings settings{.url = given.url,
                           .relay_url = given.relay_url,
                           .directory_url = given.directory_url,
                           .token = given.token,
                           .login = given.login,
                           .session = saved_login(config),
                           .contact = given.contact,
                           .fields = given.fields};
  if (config.mock && settings.url.empty()) settings.url = "http://127.0.0.1";
  if (config.mock && settings.token.empty() && network.needs_token) settings.token = "simulated";
  if (settings.token.empty() && network.needs_token) {
    throw UsageError(fmt::format("{}: {} needs a token; set network.token_file, or SAUNTER_TOKEN",
                                 config.origin("network.api"), network.title));
  }
  return settings;
}

// From then on the seeds are not needed, and a forgotten one must be able to leave the config.
bool has_begun(const std::filesystem::path& database) {
  return std::filesystem::exists(database) && count_visits(open_database(database, Access::read)) > 0;
}

void check_draws(const Config& config, const NetworkSetup& setup, const NetworkInfo& network) {
  const Draws draws = setup.adapter->traits().draws;
  if (is_survey(config.walk.method) && !setup.costs.register_costs.exists()) {
    throw UsageError(fmt::format("{}: {} has no register to survey; choose a walk, such as \"auto\"",
                                 config.origin("walk.method"), network.title));
  }
  if (!descriptor_of(config.walk.method).follows_ties && draws == Draws::seeds_only) {
    throw UsageError(fmt::format("{}: {} offers no uniform draws; choose a walk, such as \"auto\"",
                                 config.origin("walk.method"), network.title));
  }
  const bool asked_for = !descriptor_of(config.walk.method).follows_ties || !config.id_ranges.empty();
  if (setup.seeds.empty() && draws == Draws::on_request && !asked_for && !has_begun(config.database)) {
    throw UsageError(fmt::format(
        "{}: {} needs walk.seeds or walk.seeds_file, since ids drawn at random find only its oldest accounts; to draw "
        "them all the same, set walk.id_ranges",
        config.origin("walk.seeds"), network.title));
  }
}

}  // namespace

bool is_loopback(const std::string& url) {
  const std::string host = Address::parse(url).value_or(Address{}).host;
  in_addr address{};
  return host == "localhost" || host == "[::1]" ||
         (::inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

NetworkSetup set_up_network(const Config& config) {
  const std::string api_origin = config.origin("network.api");
  const NetworkInfo& network = *with_origin(api_origin, [&] { return &network_named(config.network.api); });
  const AdapterSettings settings = adapter_settings(config, network);
  NetworkSetup setup{.adapter = with_origin(api_origin, [&] { return network.make(settings); })};
  setup.costs = setup.adapter->traits().costs;
  const bool billed = setup.costs.price_per_record > Money{};
  setup.costs.price_per_record = config.network.price_per_record.value_or(setup.costs.price_per_record);
  setup.costs.requests_per_second = config.network.requests_per_second.value_or(setup.costs.requests_per_second);
  if ((billed || setup.costs.price_per_record > Money{}) && !config.budget.money && !config.mock &&
      !is_loopback(config.network.url)) {
    throw UsageError(fmt::format("{}: {} bills for every account that it returns; set budget.money, in dollars",
                                 config.origin("budget.money"), network.title));
  }

  setup.seeds = seeds_named(config.seeds, *setup.adapter);
  add_exclusions(config, setup);
  for (const auto& [first, last] : config.id_ranges) setup.id_ranges.push_back({first, last});
  if (setup.id_ranges.empty()) setup.id_ranges = setup.adapter->traits().id_ranges;
  check_draws(config, setup, network);
  return setup;
}

void save_login(const Config& config, const std::string& session) {
  if (config.mock) return;
  const std::string file = login_file(config);
  const std::string draft = file + ".new";
  const std::string text = login_heading(config) + session;
  ::unlink(draft.c_str());
  const int descriptor = ::open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC | O_SYNC, 0600);
  const bool written = descriptor >= 0 && ::write(descriptor, text.data(), text.size()) == std::ssize(text);
  const std::error_code error(errno, std::generic_category());
  if (descriptor >= 0) ::close(descriptor);
  if (!written) throw std::system_error(error, "cannot save the login in " + file);
  std::filesystem::rename(draft, file);
}

}  // namespace saunter
