#include "results/expression.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "results/document.hpp"
#include "results/weighted_rows.hpp"
#include "sampling/errors.hpp"
#include "storage/views.hpp"

namespace saunter {
namespace {

// SQLite's complaint, if it has one.
std::optional<std::string> fault_in_query(const SQLite::Database& db, const std::string& query) {
  sqlite3_stmt* statement = nullptr;
  const char* rest = nullptr;
  if (sqlite3_prepare_v2(db.getHandle(), query.c_str(), -1, &statement, &rest) != SQLITE_OK) {
    return sqlite3_errmsg(db.getHandle());
  }
  const bool has_parameters = sqlite3_bind_parameter_count(statement) > 0;
  sqlite3_finalize(statement);
  if (has_parameters) return "text needs single quotes, as in handle = 'ann'";
  if (*rest != '\0') return "it must be one expression";
  return std::nullopt;
}

// Text that breaks out of one of these two forms cannot also fit the other. WHERE refuses aggregates.
std::optional<std::string> fault_in_expression(const CrawlReader& crawl, Frame frame, const std::string& expression) {
  const std::string start = "SELECT 1 FROM " + frame_sql(crawl, frame) + " WHERE ";
  if (auto fault = fault_in_query(crawl.db, start + enclosed_expression(expression))) return fault;
  return fault_in_query(crawl.db, start + "CASE WHEN 1 THEN " + expression + "\nEND");
}

std::string column_list(const CrawlReader& crawl) {
  std::vector<std::string> names;
  const SQLite::Statement labels{crawl.db, "SELECT * FROM labels"};
  names.reserve(static_cast<std::size_t>(labels.getColumnCount()));
  for (int i = 0; i < labels.getColumnCount(); ++i) names.emplace_back(labels.getColumnName(i));
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace

std::string enclosed_expression(const std::string& expression) { return "(" + expression + "\n)"; }

Frame frame_of_expression(const CrawlReader& crawl, const std::string& expression) {
  // Otherwise a misspelt "column" would be taken for a string.
  sqlite3_db_config(crawl.db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  if (!fault_in_expression(crawl, Frame::sample, expression)) return Frame::sample;
  const auto fault = fault_in_expression(crawl, Frame::labels, expression);
  if (!fault) return Frame::labels;

  std::string fix = "Give one SQL expression, such as followers or \"posts > 100\".";
  if (fault->starts_with("no such column")) {
    fix = fmt::format("The columns are {}. Text goes in single quotes.", column_list(crawl));
  } else if (fault->starts_with("misuse of")) {
    fix = "Give the value for one account, such as followers: saunter takes the weighted mean.";
  }
  throw UsageError(printable(fmt::format("cannot use \"{}\": {}. {}", expression, *fault, fix)));
}

}  // namespace saunter
