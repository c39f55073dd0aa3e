#include "results/estimates/expression.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "results/render/document.hpp"
#include "storage/findings/label_store.hpp"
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

// Empty unless the word names a column that invites the mistake below.
std::optional<bool> holds_text(const CrawlReader& crawl, const std::string& word) {
  if (const LabelColumn labels = read_label_column(crawl.db, word); labels.labelled > 0) return labels.texts > 0;
  if (word == "created_at" || std::ranges::count(crawl.record.fields, word) > 0) return true;
  if (word == "verified" || word == "protected" || word == "visitable") return false;
  return std::nullopt;
}

// SQLite answers `bot = 'yes'` and `created_at > 2020` without complaint, and alike for every account.
void refuse_mixed_comparison(const CrawlReader& crawl, const std::string& expression) {
  static const std::set<std::string> comparing{"=", "<", ">", "!", "is", "not", "in", "(", "between"};
  const auto tokens = sql_tokens(expression);
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const auto other =
        std::find_if(token + 1, tokens.end(), [](const auto& next) { return !comparing.contains(next); });
    if (other == token + 1 || other == tokens.end()) continue;
    const std::optional<bool> is_text = holds_text(crawl, *token);
    if (is_text == true && std::isdigit(static_cast<unsigned char>(other->front())) != 0) {
      throw UsageError(fmt::format(
          "{0} holds text, so compare it with text in single quotes, or compare CAST({0} AS REAL)", *token));
    }
    if (is_text == false && *other == "'") {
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
  std::optional<std::string> fault;
  for (const FrameDescriptor& candidate : frames) {
    fault = fault_in_expression(crawl, candidate.frame, expression);
    if (!fault) return candidate.frame;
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
