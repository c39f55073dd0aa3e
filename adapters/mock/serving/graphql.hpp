#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace saunter::simulated {

// A field that a GraphQL query selects, with its variables and fragments filled in.
struct GraphqlField {
  std::string key;  // the alias, or else the name
  std::string name;
  std::string on_type;  // the condition of the fragment that held it; empty if there is none
  // Each as text, and a single value as a list of one. Null arguments are left out.
  std::map<std::string, std::vector<std::string>, std::less<>> arguments;
  std::vector<GraphqlField> fields;

  std::optional<std::string_view> argument(std::string_view argument_name) const {
    const auto found = arguments.find(argument_name);
    if (found == arguments.end() || found->second.size() != 1) return std::nullopt;
    return found->second.front();
  }
};

struct GraphqlError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Reads {"query":...,"variables":...} with one query, and no directives or input objects. Empty if the body is no JSON
// object; throws GraphqlError if the query is wrong.
std::optional<std::vector<GraphqlField>> read_graphql(std::string_view body);

}  // namespace saunter::simulated
