#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sampling/walks/plan.hpp"

namespace saunter::comparison {

enum class Seeds : std::uint8_t {
  uniform,  // the walk draws its own starts, and pays for the draws
  listed,   // uniformly drawn accounts, given as a user gives seeds
  popular,  // the accounts with the highest degrees that can be visited
};

inline constexpr std::array<std::string_view, 3> seeds_names{"uniform", "listed", "popular"};

struct Contender {
  std::string name;
  WalkSettings settings;
  std::string family;           // the name without the swept parameter
  std::optional<double> swept;  // that parameter's value, if the method has it
};

// Many runs of some methods on one graph.
struct Study {
  std::string graph;  // its name, as shown
  std::string api;
  CostModel costs;
  bool can_draw = false;
  Budget budget;
  std::vector<Contender> contenders;
  std::string swept_parameter;
  std::size_t runs = 100;
  std::uint64_t random_seed = 1;
  Seeds seeds = Seeds::uniform;
  std::optional<std::size_t> seed_count;  // default: one for each walker
  bool curves = true;                     // or only the end of each run
  bool estimates = true;                  // or only the papers' metrics, which need no weights
  // Local assortativity is taken among the first accounts visited, up to this share of all; 0 leaves it out.
  double subgraph_share = 1;
};

}  // namespace saunter::comparison
