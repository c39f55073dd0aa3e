#include "adapters/mock/networks/github_schema.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/units.hpp"

namespace saunter::simulated::github_schema {
namespace {

constexpr std::uint64_t most_nodes = 500'000;

struct Definition {
  std::string_view parent;
  std::string_view name;
  Field field;
  std::string_view type = {};  // empty for a scalar
  std::string_view required_argument = {};
};

constexpr auto definitions = std::to_array<Definition>({
    {"Query", "rateLimit", Field::rate_limit, "RateLimit"},
    {"Query", "user", Field::user, "User", "login"},
    {"Query", "viewer", Field::viewer, "User"},
    {"Query", "node", Field::node, "Node", "id"},
    {"Query", "nodes", Field::nodes, "Node", "ids"},
    {"RateLimit", "cost", Field::cost},
    {"RateLimit", "limit", Field::limit},
    {"RateLimit", "remaining", Field::remaining},
    {"RateLimit", "used", Field::used},
    {"RateLimit", "resetAt", Field::reset_at},
    {"Node", "id", Field::id},
    {"Organization", "id", Field::id},
    {"Organization", "databaseId", Field::database_id},
    {"Organization", "login", Field::login},
    {"User", "id", Field::id},
    {"User", "databaseId", Field::database_id},
    {"User", "login", Field::login},
    {"User", "name", Field::name},
    {"User", "bio", Field::bio},
    {"User", "createdAt", Field::created_at},
    {"User", "updatedAt", Field::created_at},
    {"User", "isSiteAdmin", Field::label},
    {"User", "isHireable", Field::label},
    {"User", "isEmployee", Field::always_false},
    {"User", "company", Field::always_null},
    {"User", "location", Field::always_null},
    {"User", "websiteUrl", Field::always_null},
    {"User", "repositories", Field::repositories, "RepositoryConnection"},
    {"User", "followers", Field::followers, "Connection"},
    {"User", "following", Field::following, "Connection"},
    {"RepositoryConnection", "totalCount", Field::total_count},
    {"Connection", "totalCount", Field::total_count},
    {"Connection", "pageInfo", Field::page_info, "PageInfo"},
    {"Connection", "nodes", Field::entries, "User"},
    {"Connection", "edges", Field::edges, "UserEdge"},
    {"UserEdge", "node", Field::node, "User"},
    {"PageInfo", "hasNextPage", Field::has_next_page},
    {"PageInfo", "endCursor", Field::end_cursor},
});

const Definition& definition_of(const GraphqlField& given, std::string_view parent) {
  if (!given.on_type.empty() && given.on_type != parent) {
    if (parent != "Node" || (given.on_type != "User" && given.on_type != "Organization")) {
      throw GraphqlError{fmt::format("Fragment on {} can't be spread inside {}", given.on_type, parent)};
    }
    parent = given.on_type;
  }
  const auto* found = std::ranges::find_if(
      definitions, [&](const Definition& known) { return known.name == given.name && known.parent == parent; });
  if (found == definitions.end()) {
    throw GraphqlError{fmt::format("Field '{}' doesn't exist on type '{}'", given.name, parent)};
  }
  if (found->type.empty() != given.fields.empty()) {
    throw GraphqlError{fmt::format("Field '{}' must {}have selections", given.name, found->type.empty() ? "not " : "")};
  }
  const std::string_view needed = found->required_argument;
  if (!needed.empty() && !(needed == "ids" ? given.arguments.contains(needed) : given.argument(needed).has_value())) {
    throw GraphqlError{fmt::format("Field '{}' is missing required arguments: {}", given.name, needed)};
  }
  return *found;
}

Step check_field(const GraphqlField& given, std::string_view parent) {
  if (given.name == "__typename") return {&given};
  const Definition& definition = definition_of(given, parent);
  Step step{&given, definition.field};
  for (const GraphqlField& field : given.fields) {
    step.users += step.steps.emplace_back(check_field(field, definition.type)).users;
    const Field inner = step.steps.back().field;
    step.lists |= inner == Field::entries || inner == Field::edges || inner == Field::page_info;
  }
  if (step.lists) {
    step.first = parse_whole(given.argument("first").value_or("")).value_or(0);
    if (step.first < 1 || step.first > 100) {
      throw GraphqlError{fmt::format("The `{}` connection needs a `first` value from 1 to 100.", given.name)};
    }
  }
  if (step.field == Field::nodes) step.first = given.arguments.at("ids").size();
  if (definition.type == "User" || definition.type == "Node") step.users = std::max<std::uint64_t>(step.users, 1);
  step.users *= step.first;
  if (step.users > most_nodes) throw GraphqlError{"This query requests more than 500,000 possible nodes."};
  return step;
}

std::uint64_t fetches(const std::vector<Step>& steps, bool counts_cost) {
  std::uint64_t total = 0;
  for (const Step& step : steps) {
    const bool is_connection =
        step.field == Field::followers || step.field == Field::following || step.field == Field::repositories;
    total += (step.lists || (is_connection && counts_cost) ? 1 : 0) + step.first * fetches(step.steps, counts_cost);
  }
  return total;
}

}  // namespace

std::vector<Step> check(const std::vector<GraphqlField>& query) {
  std::vector<Step> steps;
  steps.reserve(query.size());
  for (const GraphqlField& field : query) steps.push_back(check_field(field, "Query"));
  return steps;
}

std::int64_t points(const std::vector<Step>& query, bool counts_cost) {
  return std::max<std::int64_t>(1, static_cast<std::int64_t>((fetches(query, counts_cost) + 50) / 100));
}

}  // namespace saunter::simulated::github_schema
