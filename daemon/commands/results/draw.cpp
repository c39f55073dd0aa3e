#include <fmt/core.h>

#include "adapters/adapter.hpp"
#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "results/labels/labels.hpp"

namespace saunter {
namespace {

std::string link_to_profile(const CrawlRecord& record, const std::string& id, const std::string& handle) {
  const NetworkInfo& network = network_named(record.api);
  return network.profile_link != nullptr ? network.profile_link(record.url, {id, handle}) : std::string{};
}

std::filesystem::path unused_name_beside(const std::filesystem::path& sheet) {
  for (int number = 1;; ++number) {
    auto name = sheet.parent_path() / fmt::format("{}-earlier-{}.csv", sheet.stem().string(), number);
    if (!std::filesystem::exists(name)) return name;
  }
}

int run_draw(const Arguments& arguments) {
  const std::string database = arguments.text("DB");
  const std::string out = arguments.text("--out", "-");
  if (out != "-" && std::filesystem::is_regular_file(out) && !std::filesystem::is_empty(out)) {
    throw UsageError(fmt::format("{} exists and may hold labels; choose another name, or remove it", out));
  }
  DrawRequest request{.replace = arguments.has("--replace"), .profile_link = link_to_profile};
  if (const auto count = arguments.whole("--count", 1, largest_draw)) request.count = static_cast<std::int64_t>(*count);
  if (const auto seed = arguments.whole("--seed")) request.seed = static_cast<std::int64_t>(*seed);
  if (out != "-" && !std::filesystem::is_other(out)) request.earlier_sheet = unused_name_beside(out);
  OutputFile sheet{out, database};
  const Drawn drawn = draw_accounts(database, request, sheet);
  if (drawn.labelled_but_left_out > 0) {
    fmt::print(stderr, "{} labelled accounts were not drawn again. The earlier sheet, with their labels, is {}.\n",
               count_text(drawn.labelled_but_left_out), request.earlier_sheet.string());
  }
  fmt::print(stderr,
             "Drew {} accounts. Add a column for each variable, fill it in from the top, save as CSV, and run\n"
             "  saunter import {} {}\n",
             count_text(drawn.accounts), database, out == "-" ? "FILE" : out);
  return 0;
}

}  // namespace

Command draw_command() {
  return {"draw",
          "Draw accounts in proportion to weight, to label in a spreadsheet",
          {{"DB", "The crawl's database", Option::Kind::required},
           {"--count", fmt::format("How many accounts (default: {})", usual_draw)},
           {"--out", "The CSV file to write (default: standard output)"},
           {"--seed", "The draw's random seed (default: from the crawl's)"},
           {"--replace", "Give up the earlier draw; its labels are carried into the new sheet", Option::Kind::flag}},
          run_draw};
}

}  // namespace saunter
