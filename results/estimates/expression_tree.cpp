#include "results/estimates/expression_tree.hpp"

#include <algorithm>
#include <array>

#include "base/ascii.hpp"

namespace saunter {
namespace {

bool is_sql_word_part(char c) { return is_word({&c, 1}, "_$") || static_cast<unsigned char>(c) >= 0x80; }

std::size_t after_next(std::string_view text, std::string_view end, std::size_t from) {
  const std::size_t found = text.find(end, from);
  return found == std::string_view::npos ? text.size() : found + end.size();
}

std::size_t sql_token_size(std::string_view text) {
  if (text.starts_with("--")) return after_next(text, "\n", 2);
  if (text.starts_with("/*")) return after_next(text, "*/", 2);
  if (text.starts_with('[')) return after_next(text, "]", 1);
  if (text.starts_with("x'") || text.starts_with("X'")) return after_next(text, "'", 2);
  std::size_t size = 0;
  if (text.front() == '\'' || text.front() == '"' || text.front() == '`') {
    while (size < text.size() && text[size] == text.front()) size = after_next(text, text.substr(0, 1), size + 1);
    return size;
  }
  const bool is_number = is_all_digits(text.substr(text.front() == '.' ? 1 : 0, 1));
  const auto goes_on_number = [&](char c) {
    return c == '.' || ((c == '+' || c == '-') && (text[size - 1] == 'e' || text[size - 1] == 'E'));
  };
  while (size < text.size() && (is_sql_word_part(text[size]) || (is_number && goes_on_number(text[size])))) ++size;
  for (const std::string_view sign : {"->>", "->", "||", "<<", ">>", "<=", ">=", "<>", "==", "!="}) {
    if (text.starts_with(sign)) return sign.size();
  }
  return std::max<std::size_t>(size, 1);
}

std::vector<std::string_view> sql_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, sql_token_size(text));
    text.remove_prefix(token.size());
    const bool is_space = static_cast<unsigned char>(token.front()) <= ' ';
    if (!is_space && !token.starts_with("--") && !token.starts_with("/*")) tokens.push_back(token);
  }
  return tokens;
}

constexpr int level_of_not = 3, level_of_equality = 4, level_of_signs = 12;

// How tightly an operator binds that follows a term; 0 for any other token.
int binding_level(std::string_view token) {
  static constexpr std::array<std::string_view, 11> levels{
      " or ",
      " and ",
      "",
      " = == <> != is in between like glob regexp match not isnull notnull ",
      " < > <= >= ",
      " escape ",
      " & | << >> ",
      " + - ",
      " * / % ",
      " || -> ->> ",
      " collate "};
  const std::string spaced = " " + std::string{token} + " ";
  const auto* const found = std::ranges::find_if(levels, [&](auto level) { return level.find(spaced) != level.npos; });
  return found == levels.end() ? 0 : static_cast<int>(found - levels.begin()) + 1;
}

class TermParser {
 public:
  explicit TermParser(std::string_view expression) : tokens_(sql_tokens(expression)) {}

  SqlTerm term(int least_level = 1) {
    const std::size_t first = next_;
    SqlTerm left = operand();
    for (int level = 0; (level = binding_level(peek())) >= least_level;) {
      left = finished(operation(std::move(left), level), first);
    }
    return left;
  }

 private:
  std::string peek() const { return next_ < tokens_.size() ? ascii_lower(tokens_[next_]) : ""; }
  std::string take() {
    std::string token = peek();
    next_ = std::min(next_ + 1, tokens_.size());
    return token;
  }
  bool take_if(std::string_view token) { return peek() == token && !take().empty(); }

  SqlTerm finished(SqlTerm made, std::size_t first) const {
    if (first < next_) made.source = {tokens_[first].begin(), tokens_[next_ - 1].end()};
    return made;
  }

  // Up to the closing parenthesis.
  void take_list(SqlTerm& owner) {
    while (!peek().empty() && !take_if(")")) {
      if (!take_if(",")) owner.parts.push_back(term());
    }
  }

  SqlTerm operation(SqlTerm left, int level) {
    SqlTerm made{SqlTerm::Kind::operation, take()};
    made.parts.push_back(std::move(left));
    if (made.name == "not") made.name = take();
    if (made.name == "is") {
      for (const char* word : {"not", "distinct", "from"}) take_if(word);
    }
    if (made.name == "null" || made.name == "notnull" || made.name == "isnull") {
      made.name = "isnull";
    } else if (made.name == "in" && take_if("(")) {
      take_list(made);
    } else {
      made.parts.push_back(term(made.name == "between" ? level_of_equality : level + 1));
      if (made.name == "between" && take_if("and")) made.parts.push_back(term(level + 1));
    }
    return made;
  }

  SqlTerm choice() {
    SqlTerm made{SqlTerm::Kind::choice, peek() == "when" ? "" : "of"};
    if (peek() != "when") made.parts.push_back(term());
    while (take_if("when") || take_if("then") || take_if("else")) made.parts.push_back(term());
    take_if("end");
    return made;
  }

  SqlTerm operand() {
    const std::size_t first = next_;
    SqlTerm made{SqlTerm::Kind::word, take()};
    const std::string token = made.name;
    if (token.starts_with('\'')) {
      made = {SqlTerm::Kind::text, std::string{tokens_[first].substr(1, token.size() - 2)}};
    } else if (is_all_digits(token.substr(token.starts_with('.') ? 1 : 0, 1))) {
      made.kind = SqlTerm::Kind::number;
    } else if (token == "not" || token == "-" || token == "+" || token == "~") {
      made.kind = SqlTerm::Kind::operation;
      made.parts.push_back(term(token == "not" ? level_of_not : level_of_signs));
    } else if (token == "case") {
      made = choice();
    } else if (token == "cast" && take_if("(")) {
      made = {SqlTerm::Kind::cast};
      made.parts.push_back(term());
      for (int depth = 1; depth > 0 && !peek().empty(); made.name += take()) depth += (peek() == "(") - (peek() == ")");
    } else if (token == "(" || take_if("(")) {
      made.kind = token == "(" ? SqlTerm::Kind::group : SqlTerm::Kind::call;
      take_list(made);
    } else {
      while (take_if(".")) made.name = take();
      if (made.name.find_first_of("\"`[") == 0) made.name = made.name.substr(1, made.name.size() - 2);
    }
    return finished(std::move(made), first);
  }

  std::vector<std::string_view> tokens_;
  std::size_t next_ = 0;
};

}  // namespace

bool reads_a_table(std::string_view expression) {
  std::string before;
  for (const std::string_view token : sql_tokens(expression)) {
    const std::string word = ascii_lower(token);
    if (word == "select" || word == "values" || (before == "in" && word != "(")) return true;
    before = word;
  }
  return false;
}

SqlTerm parse_expression(std::string_view expression) { return TermParser{expression}.term(); }

}  // namespace saunter
