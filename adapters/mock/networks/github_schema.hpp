#pragma once

#include <cstdint>
#include <vector>

#include "adapters/mock/serving/graphql.hpp"

// The part of GitHub's GraphQL schema that concerns users and their follows.
namespace saunter::simulated::github_schema {

enum class Field : std::uint8_t {
  type_name,
  rate_limit,
  user,
  viewer,
  node,
  nodes,
  cost,
  limit,
  remaining,
  used,
  reset_at,
  id,
  database_id,
  login,
  name,
  bio,
  created_at,
  label,
  always_false,
  always_null,
  repositories,
  followers,
  following,
  total_count,
  page_info,
  entries,
  edges,
  has_next_page,
  end_cursor
};

// A field of a query that has been checked. It refers to the query.
struct Step {
  const GraphqlField* given = nullptr;
  Field field = Field::type_name;
  std::vector<Step> steps;
  bool lists = false;       // a connection of which more than the count is asked
  std::uint64_t first = 1;  // how many times `steps` can be written
  std::uint64_t users = 0;  // the most that can be written here and below, apart from the owners of lists
};

// Throws GraphqlError.
std::vector<Step> check(const std::vector<GraphqlField>& query);
std::int64_t points(const std::vector<Step>& query, bool counts_cost);

}  // namespace saunter::simulated::github_schema
