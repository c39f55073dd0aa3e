#include "results/export/export_rows.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "storage/schema/views.hpp"

namespace saunter {
namespace {

bool is_id_column(const std::string& name) {
  return name == "account_id" || name == "source_id" || name == "target_id";
}

// SQL for a column under pseudonyms; empty if it is dropped.
std::string unidentifying_sql(const CrawlReader& crawl, const std::string& table, const std::string& name) {
  const auto is_among = [&](const std::vector<std::string>& names) { return std::ranges::count(names, name) > 0; };
  if (name == "handle" || name == "fetched_at" || is_among(crawl.record.fields)) return {};
  // Many networks' ids can be worked out from the second at which they were made.
  if (name == "created_at") return "substr(created_at, 1, 4) || '-01-01T00:00:00Z'";
  if (table == "labels" && is_among(label_names(crawl.db))) {
    return fmt::format(
        "CASE WHEN typeof({0}) <> 'text' OR {0} IN (SELECT {0} FROM labels GROUP BY 1 HAVING count(*) >= 5) "
        "THEN {0} ELSE '(rare)' END",
        quoted_name(name));
  }
  return quoted_name(name);
}

}  // namespace

Cell cell_of(const SQLite::Column& column) {
  const int type = column.getType();
  if (type == SQLite::Null) return {};
  if (type == SQLite::INTEGER) return column.getInt64();
  if (type == SQLite::FLOAT) return column.getDouble();
  const char* const text = column.getText();
  return std::string_view{text, static_cast<std::size_t>(column.getBytes())};
}

ExportRows::ExportRows(const CrawlReader& crawl, const std::string& table, const std::optional<Pseudonyms>& pseudonyms)
    : pseudonyms_(pseudonyms) {
  const SQLite::Statement all{crawl.db, "SELECT * FROM " + table};
  std::vector<std::string> selected;
  for (int i = 0; i < all.getColumnCount(); ++i) {
    const std::string name = all.getColumnName(i);
    std::string sql = pseudonyms ? unidentifying_sql(crawl, table, name) : quoted_name(name);
    if (sql.empty()) continue;
    if (pseudonyms && is_id_column(name)) hidden_ids_.emplace_back(names_.size(), "");
    names_.push_back(name);
    selected.push_back(std::move(sql));
  }
  const std::string columns = fmt::format("{}", fmt::join(selected, ", "));
  if (table == "sample" || table == "labels") {
    const Frame frame = table == "sample" ? Frame::sample : Frame::labels;
    weighted_.emplace(crawl, frame, columns);
    scales_ = FrameRows::scales(crawl, frame);
    for (std::size_t i = 1; i <= scales_.size(); ++i) names_.push_back(fmt::format("replicate_{}", i));
  } else {
    plain_.emplace(crawl.db, fmt::format("SELECT {} FROM {}", columns, table));
  }
  cells_.resize(names_.size());
}

bool ExportRows::next() {
  if (!(weighted_ ? weighted_->next() : plain_->executeStep())) return false;
  const SQLite::Statement& row = weighted_ ? weighted_->row() : *plain_;
  const std::size_t columns = cells_.size() - scales_.size();
  for (std::size_t i = 0; i < columns; ++i) cells_[i] = cell_of(row.getColumn(static_cast<int>(i)));
  for (std::size_t i = 0; i < scales_.size(); ++i) cells_[columns + i] = weighted_->replicates()[i] * scales_[i];
  for (auto& [column, pseudonym] : hidden_ids_) {
    pseudonyms_->write(std::get<std::string_view>(cells_[column]), pseudonym);
    cells_[column] = pseudonym;
  }
  return true;
}

}  // namespace saunter
