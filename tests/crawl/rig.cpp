#include "tests/crawl/rig.hpp"

#include <sqlite3.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "daemon/io/log.hpp"
#include "lab/generators/generators.hpp"
#include "results/estimates/refresh.hpp"

namespace saunter::rig {
namespace {

std::filesystem::path fresh_folder() {
  std::string name = std::filesystem::temp_directory_path() / "saunter-test-XXXXXX";
  return ::mkdtemp(name.data());
}

std::function<bool()> disk_is_full;

ssize_t failing_pwrite(int descriptor, const void* bytes, std::size_t size, off_t offset) {
  if (!disk_is_full()) return ::pwrite(descriptor, bytes, size, offset);
  errno = ENOSPC;
  return -1;
}

void replace_pwrite(sqlite3_syscall_ptr replacement) {
  sqlite3_vfs* files = sqlite3_vfs_find(nullptr);
  for (const char* name : {"pwrite", "pwrite64"}) files->xSetSystemCall(files, name, replacement);
}

}  // namespace

std::shared_ptr<const Graph> generated(const std::string& name) {
  return std::make_shared<const Graph>(generate_graph(name, false).value());
}

Rig::Rig(const std::string& api, std::shared_ptr<const Graph> served, const MockOptions& options)
    : folder(fresh_folder()),
      graph(std::move(served)),
      world(make_simulated_network(api, graph, options), parse_iso_time("2027-01-05T10:17:43.5Z").value(),
            std::chrono::seconds{30}),
      config{.database = folder / "crawl.db",
             .network = {.api = api, .url = "http://127.0.0.1", .token = api == "bluesky" ? "" : "secret-token"},
             .walk = {.method = Method::mhrw, .walkers = 4},
             .random_seed = 1} {
  silence_log();
  std::vector<std::string> seeds;
  for (std::size_t i = graph->size(); i-- > 0 && seeds.size() < 4;) {
    const AccountKey account = key_at(i);
    const auto is_open = [&](AccountKey other) { return graph->state(other) == AccountState::ok; };
    if (is_open(account) && std::ranges::any_of(graph->slots(account), is_open) &&
        graph->stated(account, Direction::followers) + graph->stated(account, Direction::following) > 0) {
      seeds.push_back("@u" + std::to_string(graph->id(account)) + (api == "bluesky" ? ".test" : ""));
    }
  }
  use_seeds(seeds);
}

Rig::~Rig() {
  std::error_code ignored;
  std::filesystem::remove_all(folder, ignored);
}

void Rig::use_seeds(const std::vector<std::string>& seeds) {
  config.seeds.clear();
  for (const std::string& seed : seeds) config.seeds.push_back({.text = seed, .origin = "test"});
}

CrawlStatus Rig::run(World* through, const std::function<void(CrawlFile&)>& prepare) {
  CrawlFile file(config.database, Durability::crash);
  if (prepare) prepare(file);
  std::optional<Crawl> crawl;
  crawl.emplace(file, through != nullptr ? *through : world, config, set_up_network(config),
                Crawl::Hooks{.attend = [&] { attend(*crawl); },
                             .review = [&] { return refresh_findings(config.database).mean_followers; }});
  return crawl->run();
}

std::vector<std::string> Rig::rows(const std::string& sql) const {
  std::vector<std::string> found;
  Sql(open_database(config.database, Access::read), sql).each_row([&](const Sql& row) {
    found.emplace_back(row.text(0));
  });
  return found;
}

std::int64_t Rig::number(const std::string& sql) const {
  return open_database(config.database, Access::read).execAndGet(sql).getInt64();
}

std::vector<std::string> Rig::visits() const {
  // An anonymous account is named by its key, which follows the order of arrival.
  return rows(
      "SELECT printf('%d %d %s %s', step, walker, iif(account_id LIKE 'anonymous-%', 'anonymous', account_id), move) "
      "FROM visits ORDER BY step, walker");
}

Spending Rig::costs() const {
  SQLite::Database db = open_database(config.database, Access::read);
  return Logbook(db).spent();
}

FailingDisk::FailingDisk(std::function<bool()> is_full) {
  disk_is_full = std::move(is_full);
  replace_pwrite(reinterpret_cast<sqlite3_syscall_ptr>(failing_pwrite));
}

FailingDisk::~FailingDisk() {
  replace_pwrite(nullptr);
  disk_is_full = {};
}

}  // namespace saunter::rig
