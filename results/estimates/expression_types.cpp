#include "results/estimates/expression_types.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "base/units.hpp"

namespace saunter {
namespace {

constexpr std::string_view iso_shape = "0000-00-00T00:00:00Z";

bool is_one_of(std::string_view name, std::string_view names) {
  return fmt::format(" {} ", names).find(fmt::format(" {} ", name)) != std::string::npos;
}

bool is_equality(std::string_view name) { return is_one_of(name, "= == <> !="); }
bool is_ordering(std::string_view name) { return is_one_of(name, "< > <= >="); }

template <class... Values>
[[noreturn]] void refuse_slip(fmt::format_string<Values...> message, Values&&... values) {
  throw UsageError(fmt::format(message, std::forward<Values>(values)...));
}

struct TypedTerm {
  const SqlTerm& term;
  ValueType type;

  bool is_literal() const { return term.kind == SqlTerm::Kind::number || term.kind == SqlTerm::Kind::text; }
  bool is_whole() const { return type.kind != ValueType::Kind::unknown && type.kind != ValueType::Kind::real; }
  std::optional<std::uint64_t> whole() const { return is_literal() ? parse_whole(term.name) : std::nullopt; }
};

void check_text_against_number(const TypedTerm& text, const TypedTerm& number, std::string_view relation) {
  if (text.is_literal() && number.type.has_affinity && parse_number(text.term.name)) return;
  if (text.type.has_affinity && number.whole() && !is_ordering(relation)) return;
  if (text.is_literal() && parse_number(text.term.name)) {
    refuse_slip("{} is text, which no number equals; leave out the quotes", text.term.source);
  }
  if (text.is_literal()) {
    refuse_slip("{0} holds numbers, with 1 for yes and 0 for no, so write for instance {0} = 1", number.term.source);
  }
  if (text.type.is_time && text.type.kind != ValueType::Kind::digits) {
    refuse_slip(
        "{0} holds text, so write for instance {0} >= '2020-06-01', or for the year 0 + substr({0}, 1, 4) = 2020",
        text.term.source);
  }
  refuse_slip(
      "{0} holds text, which SQL ranks above every number; compare it with text in single quotes, or write "
      "CAST({0} AS REAL)",
      text.term.source);
}

// Text is compared letter by letter, so '2020-06-01' is above '2020', and '10' below '9'.
void check_width(const TypedTerm& value, std::string_view relation, const std::string& literal) {
  std::string shape = literal;
  std::ranges::replace_if(shape, [](char c) { return c >= '0' && c <= '9'; }, '0');
  const bool is_time =
      iso_shape.starts_with(shape) && (shape.size() == 20 || (shape.size() >= 4 && shape.size() % 3 == 1));
  if (value.type.is_time ? !is_time || literal.size() > value.type.width : literal.size() != value.type.width) {
    refuse_slip("{} is text like '{}', so '{}' must be written that way", value.term.source,
                value.type.is_time ? std::string{"2020-06-01T09:30:00Z"}.substr(0, value.type.width)
                                   : fmt::format("{:0{}}", 1, value.type.width),
                literal);
  }
  const bool is_harmless = relation == ">=" || relation == "<" || (relation == ">" && literal.size() >= 10) ||
                           (is_ordering(relation) && literal.size() == 19);
  if (literal.size() == value.type.width || is_harmless) return;
  refuse_slip("{0} is more exact than '{1}', and so above it throughout; write substr({0}, 1, {2}) in its place",
              value.term.source, literal, literal.size());
}

void check_comparison(const TypedTerm& left, std::string_view relation, const TypedTerm& right) {
  for (const bool is_turned : {false, true}) {
    const TypedTerm& one = is_turned ? right : left;
    const TypedTerm& other = is_turned ? left : right;
    std::string seen{relation};
    if (is_turned && is_ordering(seen)) seen[0] = seen[0] == '<' ? '>' : '<';
    if (other.term.kind == SqlTerm::Kind::word && other.term.name == "null" && relation != "is") {
      refuse_slip("a comparison with NULL is never true; write {0} IS NULL or {0} IS NOT NULL", one.term.source);
    }
    if (one.type.is_text() && other.type.is_number()) check_text_against_number(one, other, seen);
    if (one.type.width > 0 && other.term.kind == SqlTerm::Kind::text) check_width(one, seen, other.term.name);
    if (one.type.kind == ValueType::Kind::truth && other.whole() > 1U) {
      refuse_slip("{} is 1 or 0, and never {}; join two conditions with AND", one.term.source, other.term.source);
    }
  }
}

void check_number(const TypedTerm& operand) {
  if (operand.type.kind != ValueType::Kind::text) return;
  if (operand.type.is_time) {
    refuse_slip(
        "{0} is text, of which SQL would take the year alone; for an age in days write julianday('now') - "
        "julianday({0}), and for the year 0 + substr({0}, 1, 4)",
        operand.term.source);
  }
  refuse_slip("{0} is text, which SQL would mostly take for 0; if it holds numbers, write CAST({0} AS REAL)",
              operand.term.source);
}

void check_condition(const TypedTerm& operand) {
  if (operand.is_literal() && operand.whole().value_or(2) > 1) {
    refuse_slip("{0} alone is no condition; name the column again, or write column IN (..., {0})", operand.term.source);
  }
  if (!operand.type.is_text()) return;
  refuse_slip(
      "{0} is text, which SQL would mostly take for false; write a comparison, such as {0} <> ''. Conditions are "
      "joined with AND and OR",
      operand.term.source);
}

// Of a value that can be any of these.
ValueType common_type(std::span<const TypedTerm> choices) {
  ValueType common;
  for (const TypedTerm& choice : choices) common.kind = std::max(common.kind, choice.type.kind);
  // One of them is enough to lose a remainder.
  const auto is_whole = [](const TypedTerm& choice) { return !choice.is_literal() && choice.is_whole(); };
  if (common.kind == ValueType::Kind::real && std::ranges::any_of(choices, is_whole))
    common.kind = ValueType::Kind::whole;
  return common;
}

ValueType type_of_substring(std::span<const TypedTerm> parts) {
  if (parts.size() < 3 || !parts[0].type.is_time) return {ValueType::Kind::digits};
  const std::uint64_t first = parts[1].whole().value_or(0), width = parts[2].whole().value_or(0);
  if (first < 1 || first > parts[0].type.width || width > parts[0].type.width + 1 - first)
    return {ValueType::Kind::text};
  return {.kind = is_all_digits(iso_shape.substr(first - 1, width)) ? ValueType::Kind::digits : ValueType::Kind::text,
          .width = width,
          .is_time = first == 1 && width >= 4};
}

ValueType type_of_formatted_time(std::string_view format) {
  using enum ValueType::Kind;
  if (is_one_of(format, "%m %d %H %M %S %W")) return {.kind = digits, .width = 2};
  if (format == "%Y") return {.kind = digits, .width = 4, .is_time = true};
  if (is_one_of(format, "%Y-%m %Y-%m-%d")) return {.kind = text, .width = format.size() + 2, .is_time = true};
  return {is_word(format, "%") ? digits : text};
}

ValueType type_of_call(const std::string& name, std::span<const TypedTerm> parts) {
  using enum ValueType::Kind;
  if (is_one_of(name, "date time datetime julianday unixepoch") && parts.size() == 1 && parts[0].whole()) {
    refuse_slip("{} would be taken for a count of days since 4714 BC; write a date like '2020-01-01'",
                parts[0].term.source);
  }
  if (name == "date") return {.kind = text, .width = 10, .is_time = true};
  if (name == "strftime" && !parts.empty()) return type_of_formatted_time(parts[0].term.name);
  if (is_one_of(name, "substr substring")) return type_of_substring(parts);
  if (is_one_of(name, "lower upper trim ltrim rtrim replace printf format hex quote char typeof time datetime"))
    return {text};
  if (is_one_of(name, "length instr unicode unixepoch random")) return {whole};
  if (name == "julianday") return {real};
  if (name == "iif") {
    check_condition(parts[0]);
    return common_type(parts.subspan(1));
  }
  if (is_one_of(name, "min max nullif")) {
    for (const TypedTerm& other : parts.subspan(1)) {
      if (parts[0].type.is_text() != other.type.is_text())
        check_comparison({parts[0].term, {parts[0].type.kind}}, "<", {other.term, {other.type.kind}});
    }
  }
  if (is_one_of(name, "min max nullif coalesce ifnull")) return common_type(parts);
  const bool keeps_type = is_one_of(name, "abs floor ceil ceiling trunc sign");
  if (!keeps_type && !is_one_of(name, "round sqrt exp ln log log2 log10 pow power mod")) return {};
  std::ranges::for_each(parts, check_number);
  return {keeps_type && parts[0].is_whole() ? whole : real};
}

ValueType type_of_choice(const SqlTerm& term, std::span<const TypedTerm> parts) {
  std::vector<TypedTerm> results;
  std::size_t at = term.name == "of" ? 1 : 0;
  for (; at + 1 < parts.size(); at += 2) {
    if (term.name == "of") check_comparison(parts[0], "=", parts[at]);
    if (term.name != "of") check_condition(parts[at]);
    results.push_back(parts[at + 1]);
  }
  if (at < parts.size()) results.push_back(parts[at]);
  return common_type(results);
}

// SQLite's rules (sqlite.org/datatype3.html, 3.1). Any other name, such as DATE, makes a number, whole if it can.
ValueType type_of_cast(std::string_view type) {
  const auto has = [&](std::string_view part) { return type.find(part) != std::string_view::npos; };
  if (has("char") || has("clob") || has("text")) return {ValueType::Kind::text};
  return {has("real") || has("floa") || has("doub") ? ValueType::Kind::real : ValueType::Kind::whole};
}

ValueType type_of_comparison(const SqlTerm& term, std::span<const TypedTerm> parts) {
  const SqlTerm& left = term.parts[0];
  const bool is_chained =
      (is_ordering(left.name) && is_ordering(term.name)) || (is_equality(left.name) && is_equality(term.name));
  if (left.kind == SqlTerm::Kind::operation && is_chained) {
    refuse_slip("SQL would compare the 1 or 0 of {0} with {3}; write {0} AND {1} {2} {3}", left.source,
                left.parts[1].source, term.name, term.parts[1].source);
  }
  for (std::size_t at = 1; at < parts.size(); ++at) {
    check_comparison(parts[0], term.name != "between" ? term.name : at == 1 ? ">=" : "<=", parts[at]);
  }
  return {ValueType::Kind::truth};
}

ValueType type_of_operation(const SqlTerm& term, std::span<const TypedTerm> parts, bool may_drop_remainder) {
  using enum ValueType::Kind;
  const std::string& name = term.name;
  if (is_equality(name) || is_ordering(name) || is_one_of(name, "is in between"))
    return type_of_comparison(term, parts);
  if (is_one_of(name, "and or not")) {
    std::ranges::for_each(parts, check_condition);
    if (name == "or" && parts[1].is_literal()) {
      refuse_slip("{0} alone is no condition; name the column again, or write column IN (..., {0})",
                  parts[1].term.source);
    }
    return {truth};
  }
  if (is_one_of(name, "like glob regexp match isnull")) return {truth};
  if (is_one_of(name, "collate escape")) return parts[0].type;
  if (is_one_of(name, "|| ->")) return {text};
  if (name == "->>") return {};
  std::ranges::for_each(parts, check_number);
  const bool is_whole = std::ranges::all_of(parts, &TypedTerm::is_whole);
  if (name == "/" && is_whole && !may_drop_remainder) {
    refuse_slip(
        "SQL drops the remainder when it divides whole numbers; write 1.0 * {0} to keep it, or CAST({0} AS "
        "INTEGER) to drop it",
        term.source);
  }
  return {is_whole ? whole : real};
}

struct TypeChecker {
  ExpressionUse use;
  const std::function<ValueType(const std::string&)>& type_of_column;

  // `is_cut`: its fraction is about to be cut off anyway.
  TypedTerm typed(const SqlTerm& term, bool is_cut = false) const {
    if (term.kind == SqlTerm::Kind::group && term.parts.size() == 1) return typed(term.parts[0], is_cut);
    const bool cuts = term.kind == SqlTerm::Kind::cast
                          ? term.name.find("int") != std::string::npos
                          : term.kind == SqlTerm::Kind::call && is_one_of(term.name, "floor trunc");
    std::vector<TypedTerm> parts;
    parts.reserve(term.parts.size());
    for (const SqlTerm& part : term.parts) parts.push_back(typed(part, cuts));
    switch (term.kind) {
      case SqlTerm::Kind::number:
        return {term, {is_all_digits(term.name) ? ValueType::Kind::whole : ValueType::Kind::real}};
      case SqlTerm::Kind::text:
        return {term, {parse_number(term.name) ? ValueType::Kind::digits : ValueType::Kind::text}};
      case SqlTerm::Kind::word:
        return {term, type_of_column(term.name)};
      case SqlTerm::Kind::call:
        return {term, type_of_call(term.name, parts)};
      case SqlTerm::Kind::cast:
        return {term, type_of_cast(term.name)};
      case SqlTerm::Kind::choice:
        return {term, type_of_choice(term, parts)};
      case SqlTerm::Kind::operation:
        // Groups such as followers / 100 are meant as bins, and show as such.
        return {term,
                type_of_operation(term, parts, is_cut || (use == ExpressionUse::group && parts.back().is_literal()))};
      default:
        return {term, {}};
    }
  }
};

}  // namespace

void refuse_coercions(const SqlTerm& expression, ExpressionUse use,
                      const std::function<ValueType(const std::string& column)>& type_of_column) {
  const TypedTerm whole = TypeChecker{use, type_of_column}.typed(expression);
  if (use == ExpressionUse::condition) check_condition(whole);
}

}  // namespace saunter
