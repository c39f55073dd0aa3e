#pragma once

#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "base/units.hpp"

namespace saunter {

using SqlValue = std::variant<std::monostate, std::int64_t, double, std::string_view>;

// The one way to run a statement. SQLiteCpp's own takes a shared pointer for each column, which costs as much as the
// query. Text and bytes that are read as views last until the next row.
class Sql {
 public:
  Sql(const SQLite::Database& db, const std::string& text) {
    sqlite3_stmt* prepared = nullptr;
    const char* rest = nullptr;
    if (sqlite3_prepare_v2(db.getHandle(), text.c_str(), -1, &prepared, &rest) != SQLITE_OK) {
      throw SQLite::Exception(db.getHandle());
    }
    statement_.reset(prepared);
    has_rest_ = *rest != '\0';
  }

  // Whether the text went on after its first statement.
  bool has_rest() const { return has_rest_; }
  bool has_parameters() const { return sqlite3_bind_parameter_count(statement_.get()) > 0; }
  std::vector<std::string> column_names() const {
    std::vector<std::string> names(static_cast<std::size_t>(sqlite3_column_count(statement_.get())));
    for (int column = 0; std::string & name : names) name = sqlite3_column_name(statement_.get(), column++);
    return names;
  }

  // Binds the next parameters. Text and bytes are not copied, so they must last until the statement has run.
  template <class... Values>
  Sql& with(const Values&... values) {
    (bind(++bound_, values), ...);
    return *this;
  }

  // Moves to the next row, if there is one.
  bool next() {
    const int result = sqlite3_step(statement_.get());
    if (result == SQLITE_ROW || result == SQLITE_DONE) return result == SQLITE_ROW;
    throw SQLite::Exception(sqlite3_db_handle(statement_.get()), result);
  }

  // Calls `take(*this)` for each row. Afterwards the statement holds no lock, and is ready for new parameters.
  template <class Take>
  void each_row(Take take) {
    bound_ = 0;
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> reset(statement_.get(), sqlite3_reset);
    while (next()) take(std::as_const(*this));
  }
  void run() {
    each_row([](const Sql&) {});
  }

  // For a query of at most one row: its columns as a `Row`, made from the types given, or from the one column.
  template <class Row = std::int64_t, class... Columns>
  std::optional<Row> one() {
    std::optional<Row> found;
    each_row([&](const Sql& row) { found = row.as<Row, Columns...>(); });
    return found;
  }
  // The same for every row.
  template <class Row, class... Columns>
  std::vector<Row> all() {
    std::vector<Row> rows;
    each_row([&](const Sql& row) { rows.push_back(row.as<Row, Columns...>()); });
    return rows;
  }

  template <class Row, class... Columns>
  Row as(int first = 0) const {
    if constexpr (sizeof...(Columns) == 0) {
      return get<Row>(first);
    } else {
      return Row{get<Columns>(first++)...};
    }
  }
  // A null reads as 0 or as empty, unless `Value` is an optional.
  template <class Value>
  Value get(int column) const {
    if constexpr (requires(Value value) { value.has_value(); }) {
      return is_null(column) ? Value{} : get<typename Value::value_type>(column);
    } else if constexpr (std::is_same_v<Value, WallTime>) {
      return WallTime{std::chrono::seconds{whole(column)}};
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      return Value{text(column)};
    } else if constexpr (std::is_floating_point_v<Value>) {
      return real(column);
    } else {
      return whole<Value>(column);
    }
  }
  SqlValue value(int column) const {
    const int type = sqlite3_column_type(statement_.get(), column);
    if (type == SQLITE_NULL) return {};
    if (type == SQLITE_INTEGER) return whole(column);
    if (type == SQLITE_FLOAT) return real(column);
    return text(column);
  }
  bool is_null(int column) const { return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL; }
  template <class Number = std::int64_t>
  Number whole(int column) const {
    return static_cast<Number>(sqlite3_column_int64(statement_.get(), column));
  }
  double real(int column) const { return sqlite3_column_double(statement_.get(), column); }
  std::span<const std::byte> bytes(int column) const {
    const auto* first = static_cast<const std::byte*>(sqlite3_column_blob(statement_.get(), column));
    return {first, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
  }
  std::string_view text(int column) const {
    const auto stored = bytes(column);
    return {reinterpret_cast<const char*>(stored.data()), stored.size()};
  }

 private:
  template <class Value>
  void bind(int parameter, const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) return bind(parameter, *value);
      sqlite3_bind_null(statement_.get(), parameter);
    } else if constexpr (std::is_same_v<Value, WallTime>) {
      bind(parameter, std::chrono::floor<std::chrono::seconds>(value).time_since_epoch().count());
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      const std::string_view text = value;
      sqlite3_bind_text64(statement_.get(), parameter, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else if constexpr (std::is_convertible_v<Value, std::span<const std::byte>>) {
      sqlite3_bind_blob64(statement_.get(), parameter, value.data(), value.size(), SQLITE_STATIC);
    } else if constexpr (std::is_floating_point_v<Value>) {
      sqlite3_bind_double(statement_.get(), parameter, value);
    } else {
      sqlite3_bind_int64(statement_.get(), parameter, static_cast<std::int64_t>(value));
    }
  }

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
  int bound_ = 0;
  bool has_rest_ = false;
};

}  // namespace saunter
