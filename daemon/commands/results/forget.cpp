#include <fmt/core.h>

#include "adapters/adapter.hpp"
#include "base/pieces.hpp"
#include "config/files/account_list.hpp"
#include "config/files/text_file.hpp"
#include "daemon/commands/all.hpp"
#include "results/estimates/refresh.hpp"

namespace saunter {
namespace {

std::vector<NamedAccount> accounts_named_in(const Arguments& arguments) {
  std::vector<NamedAccount> named;
  if (arguments.has("--file")) {
    const std::string file = arguments.text("--file");
    named = parse_account_list(file, read_text_file(file, 64 * mebibyte));
  }
  for (const std::string& text : arguments.all("ACCOUNT")) {
    refuse_spoilt_id(named.emplace_back(NamedAccount{.text = std::string{trim_blanks(text)}, .origin = "ACCOUNT"}));
  }
  return named;
}

int run_forget(const Arguments& arguments) {
  const std::filesystem::path database = arguments.text("DB");
  const CrawlRecord record = CrawlReader{database}.record;
  // This client only reads names. It sends nothing, so any address and token will do.
  const auto adapter =
      network_named(record.api).make({.url = record.simulated ? "http://localhost" : record.url, .token = "unused"});
  std::vector<AccountToForget> accounts;
  for (const NamedAccount& named : accounts_named_in(arguments)) {
    const Reference reference = adapter->parse_reference({static_cast<Reference::Kind>(named.column), named.text});
    accounts.push_back({reference.kind == Reference::Kind::handle, reference.text});
  }
  const Forgotten done = forget_accounts(database, accounts);
  fmt::print("Accounts erased: {}\n", count_text(done.erased));
  if (done.not_stored > 0)
    fmt::print("Ids that were not stored, and now never will be: {}\n", count_text(done.not_stored));
  fmt::print("The file keeps no trace of erased accounts. Earlier snapshots, exports and sheets are not changed.\n");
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
