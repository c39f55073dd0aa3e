#include "storage/findings/label_store.hpp"

#include <fmt/core.h>

#include "sampling/weights/follow_up.hpp"
#include "storage/schema/views.hpp"

namespace saunter {

std::optional<DrawSettings> read_draw(const SQLite::Database& db) {
  return Sql{db, "SELECT asked, seed FROM draw"}.one<DrawSettings, std::int64_t, std::int64_t>();
}

void write_draw(SQLite::Database& db, const DrawSettings& settings) {
  PrioritySampler sampler{static_cast<std::size_t>(settings.count), static_cast<std::uint64_t>(settings.seed)};
  for (Sql row{db, "SELECT account, weight FROM weighted"}; row.next();)
    sampler.offer(row.whole<AccountKey>(0), row.real(1));
  db.exec("DELETE FROM draw; DELETE FROM drawn");
  Sql{db, "INSERT INTO draw SELECT *, ?, ? FROM weighing"}.with(settings.count, settings.seed).run();
  Sql insert{db, "INSERT INTO drawn SELECT account, ?, ?, weight, shift, packed FROM weighted WHERE account = ?"};
  std::int64_t place = 0;
  for (const auto& [account, chance] : std::move(sampler).draw()) insert.with(place++, chance, account).run();
}

Sql sheet_rows(const SQLite::Database& db, const CrawlRecord& record) {
  return {db, fmt::format("SELECT a.id AS account_id, handle, NULL AS link, followers, following{}{} "
                          "FROM drawn d, account a WHERE a.key = d.account AND {} ORDER BY d.place",
                          field_columns_sql(record), label_columns_sql(db), is_public_sql())};
}

Sql drawn_names(const SQLite::Database& db) {
  return {db, "SELECT key, id, lower(handle), place FROM drawn JOIN account ON key = account WHERE id IS NOT NULL"};
}

LabelColumn read_label_column(const SQLite::Database& db, const std::string& name) {
  Sql counts{db,
             "SELECT ?1, count(*), total(typeof(value) = 'text'), (SELECT count(*) FROM drawn) "
             "FROM label_column CROSS JOIN label USING (place) WHERE name = ?1"};
  return counts.with(name).one<LabelColumn, std::string, std::int64_t, std::int64_t, std::int64_t>().value();
}

std::map<AccountKey, LabelValue> read_labels(const SQLite::Database& db, const std::string& name) {
  std::map<AccountKey, LabelValue> labels;
  Sql rows{db, "SELECT account, value FROM label_column CROSS JOIN label USING (place) WHERE name = ?"};
  rows.with(name).each_row([&](const Sql& row) {
    const bool is_text = std::holds_alternative<std::string_view>(row.value(1));
    labels[row.whole<AccountKey>(0)] = is_text ? LabelValue{row.get<std::string>(1)} : LabelValue{row.real(1)};
  });
  return labels;
}

std::int64_t count_undrawn_labelled(const SQLite::Database& db) {
  return Sql{db, "SELECT count(DISTINCT account) FROM label WHERE account NOT IN (SELECT account FROM drawn)"}
      .one()
      .value();
}

void write_labels(SQLite::Database& db, const std::string& name, const std::map<AccountKey, LabelValue>& values,
                  bool replace) {
  Sql column{db, "INSERT INTO label_column(name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING place"};
  const std::int64_t place = column.with(name).one().value();
  if (replace) Sql{db, "DELETE FROM label WHERE place = ?"}.with(place).run();
  Sql erase{db, "DELETE FROM label WHERE account = ? AND place = ?"};
  Sql insert{db,
             "REPLACE INTO label VALUES (?1, ?2, iif(?3 = CAST(?3 AS INTEGER) AND typeof(?3) = 'real', "
             "CAST(?3 AS INTEGER), ?3))"};
  for (const auto& [account, value] : values) {
    if (std::holds_alternative<std::monostate>(value)) erase.with(account, place).run();
    if (const auto* number = std::get_if<double>(&value)) insert.with(account, place, *number).run();
    if (const auto* text = std::get_if<std::string>(&value)) insert.with(account, place, *text).run();
  }
}

void clear_labels(SQLite::Database& db) { db.exec("DELETE FROM label; DELETE FROM label_column"); }

}  // namespace saunter
