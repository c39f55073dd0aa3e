#pragma once

#include <map>
#include <optional>
#include <string>
#include <variant>

#include "sampling/graph/account.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

struct DrawSettings {
  std::int64_t count = 0;
  std::int64_t seed = 0;

  bool operator==(const DrawSettings&) const = default;
};

std::optional<DrawSettings> read_draw(const SQLite::Database& db);
// Draws from the sample, in place of any earlier draw. Like all writing here, it needs a transaction.
void write_draw(SQLite::Database& db, const DrawSettings& settings);
// The drawn accounts in their order: account_id, handle, an empty link, followers, following, fields and labels.
Sql sheet_rows(const SQLite::Database& db, const CrawlRecord& record);
// Their key, id, handle in lower case, and place.
Sql drawn_names(const SQLite::Database& db);

// Nothing stands for "NA", which erases a label.
using LabelValue = std::variant<std::monostate, double, std::string>;

struct LabelColumn {
  std::string name;
  std::int64_t labelled = 0;
  std::int64_t texts = 0;  // of those labels; the others are numbers
  std::int64_t drawn = 0;
};

// There need be no such column.
LabelColumn read_label_column(const SQLite::Database& db, const std::string& name);
std::map<AccountKey, LabelValue> read_labels(const SQLite::Database& db, const std::string& name);
// The labelled accounts that are not in the draw.
std::int64_t count_undrawn_labelled(const SQLite::Database& db);
// Adds the column if it is new. With `replace`, its earlier labels go.
void write_labels(SQLite::Database& db, const std::string& name, const std::map<AccountKey, LabelValue>& values,
                  bool replace);
void clear_labels(SQLite::Database& db);

}  // namespace saunter
