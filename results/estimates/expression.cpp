#include "results/estimates/expression.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>

#include "base/errors.hpp"
#include "results/render/document.hpp"
#include "storage/findings/label_store.hpp"
#include "storage/schema/views.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

// Text that breaks out of one of these two forms cannot also fit the other. WHERE refuses aggregates.
std::optional<std::string> fault_in_expression(const CrawlReader& crawl, Frame frame, const std::string& expression) {
  const std::string start = "SELECT 1 FROM (" + frame_sql(crawl.db, crawl.record, frame) + ") AS sample WHERE ";
  try {
    for (const std::string& form : {enclosed_expression(expression), "CASE WHEN 1 THEN " + expression + "\nEND"}) {
      const Sql query{crawl.db, start + form};
      if (query.has_parameters()) return "text needs single quotes, as in handle = 'ann'";
      if (query.has_rest()) return "it must be one expression";
    }
  } catch (const SQLite::Exception& error) {
    return error.what();
  }
  return std::nullopt;
}

ValueType column_type(const CrawlReader& crawl, const std::string& name) {
  using enum ValueType::Kind;
  if (const LabelColumn labels = read_label_column(crawl.db, name); labels.labelled > 0) {
    return {labels.texts > 0 ? text : whole};
  }
  if (name == "created_at") return {.kind = text, .width = 20, .is_time = true};
  if (name == "last_post_on" || name == "current_date") return {.kind = text, .width = 10, .is_time = true};
  if (name == "account_id") return {.kind = digits, .has_affinity = true};
  if (name == "handle") return {.kind = text, .has_affinity = true};
  if (name == "verified" || name == "protected") return {.kind = truth, .has_affinity = true};
  if (name == "visitable" || name == "true" || name == "false") return {truth};
  if (name == "followers" || name == "following" || name == "posts" || is_number_field(name)) {
    return {.kind = whole, .has_affinity = true};
  }
  if (name == "weight") return {real};
  return {std::ranges::count(crawl.record.fields, name) > 0 ? text : unknown};
}

void refuse_slips(const CrawlReader& crawl, const std::string& expression, ExpressionUse use) {
  if (reads_a_table(expression)) {
    throw UsageError(
        "it reads a table, but the tables hold only what the crawl happened to see of each account's surroundings. The "
        "columns followers and following are the whole counts, and `saunter report` gives reciprocity. Write a figure "
        "out as a number, and bring your own variables in with `saunter import`");
  }
  refuse_coercions(parse_expression(expression), use,
                   [&](const std::string& name) { return column_type(crawl, name); });
}

}  // namespace

std::string enclosed_expression(const std::string& expression) { return "(" + expression + "\n)"; }

Frame frame_of_expression(const CrawlReader& crawl, const std::string& expression, ExpressionUse use) {
  // Otherwise a misspelt "column" would be taken for a string.
  sqlite3_db_config(crawl.db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  std::optional<std::string> fault;
  for (const FrameDescriptor& candidate : frames) {
    fault = fault_in_expression(crawl, candidate.frame, expression);
    if (fault) continue;
    try {
      refuse_slips(crawl, expression, use);
      return candidate.frame;
    } catch (const UsageError& slip) {
      throw UsageError(printable(fmt::format("cannot use \"{}\": {}", expression, slip.what())));
    }
  }

  std::string fix = "Give one SQL expression, such as followers or \"posts > 100\".";
  if (fault->starts_with("no such column")) {
    const auto columns = Sql{crawl.db, fmt::format("SELECT * FROM {}", frames.back().table)}.column_names();
    fix = fmt::format("The columns are {}. Text goes in single quotes.", fmt::join(columns, ", "));
  } else if (fault->starts_with("misuse of")) {
    fix = "Give the value for one account, such as followers: saunter takes the weighted mean.";
  }
  throw UsageError(printable(fmt::format("cannot use \"{}\": {}. {}", expression, *fault, fix)));
}

}  // namespace saunter
