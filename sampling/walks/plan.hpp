#pragma once

#include <cstdint>
#include <limits>
#include <optional>

#include "sampling/graph/costs.hpp"
#include "sampling/parameters.hpp"

namespace saunter {

// Databases hold the numbers of these enumerations.
enum class Method : std::uint8_t {
  automatic,
  balanced,
  mhrw,
  beta_mhrw,
  reselect_mhrw,
  usde,
  srw,
  nbrw,
  bfs,
  uniform,
  survey
};
enum class KnownDegrees : std::uint8_t { epochs, live };
// What the budget runs out of first.
enum class Scarce : std::uint8_t { requests, records };

inline constexpr std::uint32_t no_degree_limit = std::numeric_limits<std::uint32_t>::max();

// The papers' parameters.
struct Tuning {
  bool cost_reduction = true;
  KnownDegrees known_degrees = KnownDegrees::epochs;
  double phi = 0.1;
  double beta = 0.5;
  std::uint32_t warmup = 100;
  double delta = 1e-5;
  std::uint32_t gamma = 100;
};

// What the user asked for. Whatever is left open, `make_plan` chooses.
struct WalkSettings {
  Method method = Method::automatic;
  std::optional<std::uint32_t> walkers;
  std::optional<std::uint32_t> max_degree;
  std::optional<double> burn_in;  // the share of each walker's steps that carries no weight
  Tuning tuning;
};

// The prices by which a survey divides its spending.
struct SurveyPlan {
  RegisterCosts register_costs;
  std::uint32_t page_size = 100;
  std::uint32_t batch_size = 1;
  std::uint32_t block_entries = 100;  // how many a block should have, where each must be looked up
  std::uint32_t finds_needed = 1;     // how many blocks' lists must show an account for it to count as found
};

// Everything that defines a walk. It is fixed when the crawl is created, and stored with it.
struct Plan {
  Method method = Method::mhrw;  // never `automatic`
  bool automatic = false;        // whether `auto` chose the method
  std::uint32_t walkers = parameters::planning::usual_walkers;
  std::uint64_t random_seed = 0;
  std::uint32_t max_degree = no_degree_limit;
  double burn_in = parameters::planning::burn_in;
  bool uniform_starts = false;
  bool draws_from_register = false;  // and not from probes
  bool lists_carry_counts = false;
  bool profile_carries_lists = false;
  Tuning tuning;
  Scarce scarce = Scarce::requests;
  // The balanced walk scouts until whichever of these comes first, and then begins its tours.
  std::uint32_t scouting_steps = parameters::planning::scouting_steps;
  std::uint32_t scouting_slots = no_degree_limit;
  std::uint32_t most_seen = parameters::planning::most_seen;  // at this size S stops growing
  // What the balanced walk may spend on lists above `max_degree`, which it then raises. 0 where the user set that.
  std::uint32_t celebrity_slots = 0;

  // Cost reduction's MHRW phase ends at whichever of these comes first.
  std::int64_t mhrw_steps = 0;
  std::int64_t mhrw_queries = 0;
  SurveyPlan survey;
  // These are not stored: each run takes them from its own release and budget.
  parameters::Touring touring;
  std::size_t most_seeds = std::numeric_limits<std::size_t>::max();
  std::size_t check_draws = 0;

  // Calls `field(name, member)` for the members that are stored. Databases hold these names.
  template <class Self, class Field>
  static void each_field(Self& plan, Field field) {
    field("method", plan.method);
    field("automatic", plan.automatic);
    field("walkers", plan.walkers);
    field("random_seed", plan.random_seed);
    field("max_degree", plan.max_degree);
    field("burn_in", plan.burn_in);
    field("uniform_starts", plan.uniform_starts);
    field("lists_carry_counts", plan.lists_carry_counts);
    field("profile_carries_lists", plan.profile_carries_lists);
    field("cost_reduction", plan.tuning.cost_reduction);
    field("known_degrees", plan.tuning.known_degrees);
    field("phi", plan.tuning.phi);
    field("beta", plan.tuning.beta);
    field("warmup", plan.tuning.warmup);
    field("delta", plan.tuning.delta);
    field("gamma", plan.tuning.gamma);
    field("scarce", plan.scarce);
    field("scouting_steps", plan.scouting_steps);
    field("scouting_slots", plan.scouting_slots);
    field("atlas_size", plan.most_seen);
    field("celebrity_slots", plan.celebrity_slots);
    field("mhrw_steps", plan.mhrw_steps);
    field("mhrw_queries", plan.mhrw_queries);
    field("draws_from_register", plan.draws_from_register);
    field("register_kind", plan.survey.register_costs.kind);
    field("register_page_size", plan.survey.register_costs.page_size);
    field("register_carries_counts", plan.survey.register_costs.carries_counts);
    field("page_size", plan.survey.page_size);
    field("batch_size", plan.survey.batch_size);
    field("block_entries", plan.survey.block_entries);
    field("finds_needed", plan.survey.finds_needed);
  }
};

struct Circumstances {
  CostModel costs;
  Budget budget;
  std::optional<Duration> time_allowed;  // from now to budget.until
  std::size_t seeds = 0;                 // how many the user gave; none means uniform draws
  std::uint64_t random_seed = 0;
  bool can_draw = false;  // whether uniform draws cover the whole network
};

// Whether a budget has grown enough, since a walk was planned, for its limit on degrees to be thought over.
inline bool outgrows(const Plan& now, const Plan& before) {
  return now.celebrity_slots > parameters::planning::least_limit_growth * before.celebrity_slots;
}

Plan make_plan(const WalkSettings& settings, const Circumstances& circumstances);

}  // namespace saunter
