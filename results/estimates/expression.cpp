#include "results/estimates/expression.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "results/estimates/frame_rows.hpp"
#include "results/render/document.hpp"
#include "storage/sqlite/sql.hpp"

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

// Words and numbers in lower case, "'" for each string, and each other sign alone.
std::vector<std::string> sql_tokens(const std::string& expression) {
  const auto is_word_part = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; };
  std::vector<std::string> tokens;
  for (auto at = expression.begin(); at != expression.end();) {
    const auto start = at;
    at = is_word_part(*at) ? std::find_if_not(at, expression.end(), is_word_part) : at + 1;
    if (std::isspace(static_cast<unsigned char>(*start)) != 0 || *start == '"') continue;
    tokens.push_back(ascii_lower(std::string{start, at}));
    if (*start != '\'') continue;
    at = std::find(at, expression.end(), '\'');
    if (at != expression.end()) ++at;
  }
  return tokens;
}

// Whether each column that invites the mistake holds text.
std::map<std::string, bool> kinds_of_columns(const CrawlReader& crawl) {
  std::map<std::string, bool> is_text{
      {"created_at", true}, {"verified", false}, {"protected", false}, {"visitable", false}};
  for (const std::string& field : crawl.record.fields) is_text[field] = true;
  Sql{crawl.db, "SELECT name, max(typeof(value) = 'text') FROM label_column JOIN label USING (place) GROUP BY name"}
      .each_row([&](const Sql& row) { is_text[std::string{row.text(0)}] = row.whole<bool>(1); });
  return is_text;
}

// SQLite answers `bot = 'yes'` and `created_at > 2020` without complaint, and alike for every account.
void refuse_mixed_comparison(const CrawlReader& crawl, const std::string& expression) {
  static const std::set<std::string> comparing{"=", "<", ">", "!", "is", "not", "in", "(", "between"};
  const auto kinds = kinds_of_columns(crawl);
  const auto tokens = sql_tokens(expression);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const auto column = kinds.find(*token);
    const auto other =
        std::find_if(token + 1, tokens.end(), [](const auto& next) { return !comparing.contains(next); });
    if (column == kinds.end() || other == token + 1 || other == tokens.end()) continue;
    if (column->second && std::isdigit(static_cast<unsigned char>(other->front())) != 0) {
      throw UsageError(fmt::format(
          "{0} holds text, so compare it with text in single quotes, or compare CAST({0} AS REAL)", *token));
    }
    if (!column->second && *other == "'") {
      throw UsageError(
          fmt::format("{0} holds numbers, with 1 for yes and 0 for no, so write for instance {0} = 1", *token));
    }
  }
}

}  // namespace

std::string enclosed_expression(const std::string& expression) { return "(" + expression + "\n)"; }

Frame frame_of_expression(const CrawlReader& crawl, const std::string& expression) {
  // Otherwise a misspelt "column" would be taken for a string.
  sqlite3_db_config(crawl.db.getHandle(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  refuse_mixed_comparison(crawl, expression);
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
