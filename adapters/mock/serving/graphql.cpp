#include "adapters/mock/serving/graphql.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace saunter::simulated {
namespace {

class GraphqlParser {
 public:
  GraphqlParser(std::string_view query, const nlohmann::json& variables) : variables_(variables) { tokenise(query); }

  std::vector<GraphqlField> parse() {
    std::optional<std::size_t> operation;
    while (at_ < tokens_.size()) {
      if (accept("fragment")) {
        const std::string_view fragment = name();
        fragments_[fragment] = at_;
      } else if (std::exchange(operation, at_)) {
        throw GraphqlError{"Only one operation is supported"};
      }
      skip_definition();
    }
    at_ = operation.value_or(at_);
    if (accept("query")) {
      if (peek() != "(" && peek() != "{") name();
      if (accept("(")) declare_variables();
    }
    std::vector<GraphqlField> fields;
    select(fields, "", 0);
    return fields;
  }

 private:
  using Values = std::optional<std::vector<std::string>>;

  static constexpr int most_depth = 32;
  static constexpr int most_selections = 20'000;

  static bool is_word_letter(unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  }

  void tokenise(std::string_view text) {
    for (std::size_t start = 0, end = 0; (start = text.find_first_not_of(" \t\r\n,", end)) < text.size();) {
      end = start + (text.substr(start, 3) == "..." ? 3 : 1);
      if (text[start] == '#') {
        end = text.find('\n', start);
        continue;
      }
      if (text[start] == '"') {
        while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
        ++end;
      } else if (is_word_letter(text[start])) {
        while (end < text.size() && is_word_letter(text[end])) ++end;
      }
      tokens_.push_back(text.substr(start, end - start));
    }
  }

  [[noreturn]] void fail() const {
    throw GraphqlError{at_ < tokens_.size() ? fmt::format("Parse error on \"{}\"", peek())
                                            : "Unexpected end of document"};
  }
  std::string_view peek() const { return at_ < tokens_.size() ? tokens_[at_] : ""; }
  bool accept(std::string_view token) {
    const bool found = peek() == token;
    at_ += found ? 1 : 0;
    return found;
  }
  void expect(std::string_view token) {
    if (!accept(token)) fail();
  }
  std::string_view name() {
    if (peek().empty() || !is_word_letter(peek().front())) fail();
    return tokens_[at_++];
  }

  void skip_definition() {
    for (int open = 0;; ++at_) {
      if (at_ >= tokens_.size()) fail();
      if (peek() == "{") ++open;
      if (peek() == "}" && --open <= 0) break;
    }
    ++at_;
  }

  static std::string text_of(const nlohmann::json& value) {
    if (value.is_structured()) throw GraphqlError{"Input objects and nested lists are not supported"};
    return value.is_string() ? value.get<std::string>() : value.dump();
  }

  static Values values_of(const nlohmann::json& given) {
    if (given.is_null()) return std::nullopt;
    if (!given.is_array()) return std::vector{text_of(given)};
    std::vector<std::string> values;
    std::ranges::transform(given, std::back_inserter(values), text_of);
    return values;
  }

  void declare_variables() {
    while (!accept(")")) {
      expect("$");
      const std::string variable{name()};
      expect(":");
      const bool is_list = accept("[");
      name();
      if (is_list) {
        accept("!");
        expect("]");
      }
      const bool required = accept("!");
      Values values = accept("=") ? value() : std::nullopt;
      if (variables_.contains(variable)) values = values_of(variables_[variable]);
      if (required && !values) throw GraphqlError{fmt::format("Variable ${} was provided invalid value", variable)};
      declared_[variable] = std::move(values);
    }
  }

  Values single_value() {
    if (accept("$")) {
      const std::string_view variable = name();
      const auto found = declared_.find(variable);
      if (found == declared_.end()) throw GraphqlError{fmt::format("Variable ${} is used but not declared", variable)};
      return found->second;
    }
    const auto literal = nlohmann::json::parse(peek(), nullptr, false);
    if (literal.is_discarded()) return std::vector{std::string{name()}};
    ++at_;
    return values_of(literal);
  }

  Values value() {
    if (!accept("[")) return single_value();
    std::vector<std::string> values;
    while (!accept("]")) {
      if (const Values element = single_value(); element && !element->empty()) values.push_back(element->front());
    }
    return values;
  }

  void select(std::vector<GraphqlField>& fields, std::string_view on_type, int depth) {
    if (depth > most_depth) throw GraphqlError{"The query is nested too deeply"};
    expect("{");
    do {
      if (++selections_ > most_selections) throw GraphqlError{"The query selects too many fields"};
      if (accept("...")) {
        spread(fields, on_type, depth + 1);
      } else {
        fields.push_back(field(on_type, depth + 1));
      }
    } while (!accept("}"));
  }

  void spread(std::vector<GraphqlField>& fields, std::string_view on_type, int depth) {
    if (peek() == "{") return select(fields, on_type, depth);
    if (accept("on")) return select(fields, name(), depth);
    const std::string_view fragment = name();
    const auto found = fragments_.find(fragment);
    if (found == fragments_.end()) throw GraphqlError{fmt::format("Fragment {} was used, but not defined", fragment)};
    const std::size_t resume = std::exchange(at_, found->second);
    expect("on");
    select(fields, name(), depth);
    at_ = resume;
  }

  GraphqlField field(std::string_view on_type, int depth) {
    GraphqlField read{.key = std::string{name()}, .on_type = std::string{on_type}};
    read.name = accept(":") ? name() : read.key;
    if (accept("(")) {
      while (!accept(")")) {
        const std::string_view argument = name();
        expect(":");
        if (Values values = value()) read.arguments.emplace(argument, std::move(*values));
      }
    }
    if (peek() == "{") select(read.fields, "", depth);
    return read;
  }

  const nlohmann::json& variables_;
  std::vector<std::string_view> tokens_;
  std::size_t at_ = 0;
  int selections_ = 0;
  std::map<std::string_view, std::size_t> fragments_;
  std::map<std::string, Values, std::less<>> declared_;
};

}  // namespace

std::optional<std::vector<GraphqlField>> read_graphql(std::string_view body) {
  auto message = nlohmann::json::parse(body, nullptr, false);
  if (!message.is_object()) return std::nullopt;
  if (!message["query"].is_string()) throw GraphqlError{"A query attribute must be specified and must be a string."};
  return GraphqlParser{message["query"].get_ref<const std::string&>(), message["variables"]}.parse();
}

}  // namespace saunter::simulated
