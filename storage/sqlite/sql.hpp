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

#include "base/units.hpp"

namespace saunter {

// A statement for the hot paths, where SQLiteCpp's shared pointer for each column costs as much as the query.
class Sql {
 public:
  Sql(const SQLite::Database& db, const std::string& text) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(db.getHandle(), text.c_str(), -1, &prepared, nullptr) != SQLITE_OK) {
      throw SQLite::Exception(db.getHandle());
    }
    statement_.reset(prepared);
  }

  // Binds the next parameters. Text and bytes are not copied, so they must last until the statement has run.
  template <class... Values>
  Sql& with(const Values&... values) {
    (bind(++bound_, values), ...);
    return *this;
  }

  // Calls `take(*this)` for each row. Afterwards the statement holds no lock, and is ready for new parameters.
  template <class Take>
  void each_row(Take take) {
    bound_ = 0;
    const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> reset(statement_.get(), sqlite3_reset);
    int result = SQLITE_OK;
    while ((result = sqlite3_step(statement_.get())) == SQLITE_ROW) take(std::as_const(*this));
    if (result != SQLITE_DONE) throw SQLite::Exception(sqlite3_db_handle(statement_.get()), result);
  }
  void run() {
    each_row([](const Sql&) {});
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
  void bind(int place, const Value& value) {
    if constexpr (requires { value.has_value(); }) {
      if (value) return bind(place, *value);
      sqlite3_bind_null(statement_.get(), place);
    } else if constexpr (std::is_same_v<Value, WallTime>) {
      bind(place, std::chrono::floor<std::chrono::seconds>(value).time_since_epoch().count());
    } else if constexpr (std::is_convertible_v<Value, std::string_view>) {
      const std::string_view text = value;
      sqlite3_bind_text64(statement_.get(), place, text.empty() ? "" : text.data(), text.size(), SQLITE_STATIC,
                          SQLITE_UTF8);
    } else if constexpr (std::is_convertible_v<Value, std::span<const std::byte>>) {
      sqlite3_bind_blob64(statement_.get(), place, value.data(), value.size(), SQLITE_STATIC);
    } else if constexpr (std::is_floating_point_v<Value>) {
      sqlite3_bind_double(statement_.get(), place, value);
    } else {
      sqlite3_bind_int64(statement_.get(), place, static_cast<std::int64_t>(value));
    }
  }

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_{nullptr, sqlite3_finalize};
  int bound_ = 0;
};

}  // namespace saunter
