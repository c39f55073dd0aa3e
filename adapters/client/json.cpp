#include "adapters/client/json.hpp"

#include <fmt/format.h>
#include <simdjson.h>

#include <bit>
#include <charconv>

namespace saunter {

struct JsonAccess {
  using Element = simdjson::dom::element;

  static Json wrap(Element element) {
    Json json;
    json.element_ = std::bit_cast<decltype(json.element_)>(element);
    return json;
  }

  template <class Value>
  static std::optional<Value> get(const Json& json) {
    Value value{};
    if (json.element_ == Json{}.element_ || std::bit_cast<Element>(json.element_).get(value)) return std::nullopt;
    return value;
  }

  static bool is_null(const Json& json) {
    return json.element_ == Json{}.element_ || std::bit_cast<Element>(json.element_).is_null();
  }
};

namespace {

// Servers that cut a bio in the middle of an emoji send half a surrogate pair. That must not cost the whole page.
std::string without_lone_surrogates(std::string text) {
  const auto half_at = [&](std::size_t at, unsigned first) {
    unsigned unit = 0;
    if (at + 6 > text.size() || text.compare(at, 2, "\\u") != 0) return false;
    std::from_chars(text.data() + at + 2, text.data() + at + 6, unit, 16);
    return (unit & 0xFC00U) == first;
  };
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (half_at(at, 0xD800) && half_at(at + 6, 0xDC00)) {
      at += 6;
    } else if (half_at(at, 0xD800) || half_at(at, 0xDC00)) {
      text.replace(at + 2, 4, "fffd");
    }
  }
  return text;
}

}  // namespace

Json::operator bool() const { return !JsonAccess::is_null(*this); }
bool Json::is_object() const { return JsonAccess::get<simdjson::dom::object>(*this).has_value(); }
bool Json::is_array() const { return JsonAccess::get<simdjson::dom::array>(*this).has_value(); }

Json Json::operator[](std::string_view key) const {
  const auto object = JsonAccess::get<simdjson::dom::object>(*this);
  simdjson::dom::element member;
  return object && !object->at_key(key).get(member) ? JsonAccess::wrap(member) : Json{};
}

std::vector<Json> Json::items() const {
  std::vector<Json> all;
  if (const auto array = JsonAccess::get<simdjson::dom::array>(*this)) {
    all.reserve(array->size());
    for (const simdjson::dom::element item : *array) all.push_back(JsonAccess::wrap(item));
  }
  return all;
}

std::vector<Json> Json::required_items() const {
  if (!is_array()) throw MalformedReply{"it lacks the list that was asked for"};
  return items();
}

std::string_view Json::text() const { return JsonAccess::get<std::string_view>(*this).value_or(""); }
std::optional<bool> Json::flag() const { return JsonAccess::get<bool>(*this); }

std::optional<std::int64_t> Json::whole() const {
  auto value = JsonAccess::get<std::uint64_t>(*this);
  if (!value) value = parse_whole(text());
  if (!value || *value > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(*value);
}

std::optional<std::string> Json::scalar() const {
  if (const auto string = JsonAccess::get<std::string_view>(*this)) return std::string{*string};
  if (const auto integer = JsonAccess::get<std::int64_t>(*this)) return std::to_string(*integer);
  if (const auto number = JsonAccess::get<double>(*this)) return fmt::to_string(*number);
  if (const auto truth = flag()) return *truth ? "1" : "0";
  return std::nullopt;
}

struct JsonParser::State {
  simdjson::dom::parser parser;
  simdjson::error_code error = simdjson::SUCCESS;
};

JsonParser::JsonParser() : state_{std::make_unique<State>()} {
  if (state_->parser.allocate(1024, max_depth)) throw std::bad_alloc{};
}

JsonParser::~JsonParser() = default;

Json JsonParser::parse(const std::string& text) {
  simdjson::dom::element root;
  state_->error = state_->parser.parse(text).get(root);
  if (state_->error == simdjson::STRING_ERROR) {
    const auto mended = without_lone_surrogates(text);
    state_->error = state_->parser.parse(mended).get(root);
  }
  return state_->error ? Json{} : JsonAccess::wrap(root);
}

std::string JsonParser::problem() const {
  if (state_->error == simdjson::DEPTH_ERROR) return fmt::format("it is nested deeper than {} levels", max_depth);
  return "it is not JSON, or is cut short";
}

}  // namespace saunter
