#include <fmt/core.h>

#include "base/errors.hpp"
#include "config/files/account_list.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/fetch/named_people.hpp"
#include "daemon/service/refresher.hpp"
#include "results/estimates/refresh.hpp"
#include "results/render/document.hpp"

namespace saunter {
namespace {

std::vector<NamedAccount> accounts_named_in(const Arguments& arguments, Faults& faults) {
  std::vector<NamedAccount> named;
  if (arguments.has("--file")) {
    const std::string file = arguments.text("--file");
    named = parse_account_list(file, read_text_file(file, account_file_limit));
    if (named.empty()) throw UsageError(file + " lists no accounts");
  }
  for (const std::string& text : arguments.all("ACCOUNT")) {
    faults.attempt([&] { named.push_back(account_named(text, "ACCOUNT")); });
  }
  return named;
}

void print_forgotten(const Identified& found) {
  std::string erased;
  std::int64_t stored = 0, anonymous = 0;
  for (const auto& [id, its] : found.by_id) {
    stored += its.key ? 1 : 0;
    anonymous += its.is_anonymous ? 1 : 0;
    if (its.key) erased += printable(its.handle.empty() ? "  " + id : fmt::format("  {} @{}", id, its.handle)) + "\n";
  }
  fmt::print("Accounts erased: {}\n{}", count_text(stored), erased);
  if (anonymous > 0) fmt::print("Ids that were erased or barred already: {}\n", count_text(anonymous));
  if (const std::int64_t barred = std::ssize(found.by_id) - stored - anonymous; barred > 0) {
    fmt::print("Ids that were not stored, and now never will be: {}\n", count_text(barred));
  }
}

int run_forget(const Arguments& arguments) {
  const std::filesystem::path database = arguments.text("DB");
  const CrawlRecord record = CrawlReader{database}.record;
  // This client only reads names. It sends nothing, so any address and token will do.
  const auto adapter =
      network_named(record.api).make({.url = record.simulated ? "http://localhost" : record.url, .token = "unused"});
  Faults missed;
  const Forgotten done =
      forget_accounts(database, people_named(accounts_named_in(arguments, missed), *adapter, missed));
  // A daemon that was killed leaves its page behind, which names the seeds.
  std::filesystem::remove(Refresher::report_file_of(database));
  print_forgotten(done.found);
  for (const Faults* more : {&done.found.unchecked, &done.found.unknown}) {
    if (!more->empty()) missed.add(more->text());
  }
  if (done.obstacle) {
    throw NeedsPerson(fmt::format(
        "the tables are clean, but the file may keep traces: {}. Close other programs, make room for a copy of it, and "
        "run `saunter forget {}` without naming an account{}{}",
        *done.obstacle, database.string(), missed.empty() ? "" : "\n", missed.text()));
  }
  fmt::print("The file keeps no trace of erased accounts. Earlier snapshots, exports and sheets are not changed.\n");
  missed.refuse("Those had no effect. Any others are done.");
  return 0;
}

}  // namespace

Command forget_command() {
  return {"forget",
          "Erase accounts from a crawl, and keep them from being stored again",
          {{"DB", "The crawl's database; its daemon must be stopped", Option::Kind::required},
           {"ACCOUNT", "Ids, @handles or profile links", Option::Kind::repeated},
           {"--file", "A file of them, in the form of a seed file"}},
          run_forget};
}

}  // namespace saunter
