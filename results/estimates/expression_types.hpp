#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "results/estimates/expression_tree.hpp"

namespace saunter {

struct ValueType {
  enum class Kind : std::uint8_t {
    unknown,
    truth,
    whole,
    real,
    digits,  // text that arithmetic reads rightly as a number
    text,
  };

  Kind kind = Kind::unknown;
  bool has_affinity = false;  // a stored column, to whose type SQLite converts what it is compared with
  std::size_t width = 0;      // of text, where it is always the same
  bool is_time = false;       // the first `width` characters of an ISO 8601 time

  bool is_text() const { return kind >= Kind::digits; }
  bool is_number() const { return kind != Kind::unknown && !is_text(); }
};

enum class ExpressionUse : std::uint8_t { value, group, condition };

// SQLite gives an answer to every mix of types, seldom the one that was meant. This throws UsageError for each such
// slip, and shows how to write it.
void refuse_coercions(const SqlTerm& expression, ExpressionUse use,
                      const std::function<ValueType(const std::string& column)>& type_of_column);

}  // namespace saunter
