#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace saunter {

// A part of an SQL expression.
struct SqlTerm {
  enum class Kind : std::uint8_t {
    number,
    text,       // `name` is what stands between the quotes
    word,       // a column, or NULL, TRUE and the like
    call,       // of the function `name`
    operation,  // NOT and DISTINCT FROM are left out of the names "is", "in", "between", "like" and "isnull"
    group,      // in parentheses
    cast,       // to the type `name`
    choice,     // a CASE: pairs of condition and result, then any ELSE. With the name "of", its subject comes first.
  };

  Kind kind = Kind::word;
  std::string name;         // in lower case, unless it is text
  std::string_view source;  // as it was written
  std::vector<SqlTerm> parts;
};

// Whether it has a SELECT, or names a table after IN.
bool reads_a_table(std::string_view expression);

// For an expression that SQLite has accepted, and that reads no table (sqlite.org/lang_expr.html).
SqlTerm parse_expression(std::string_view expression);

}  // namespace saunter
