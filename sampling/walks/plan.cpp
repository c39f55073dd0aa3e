#include "sampling/walks/plan.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

namespace planning = parameters::planning;

constexpr double unlimited = std::numeric_limits<double>::infinity();

// What the budget allows, in the three units that an API can run out of.
struct Allowance {
  double requests = unlimited;
  double queries = unlimited;
  double records = unlimited;
};

Allowance allowance_of(const Circumstances& circumstances) {
  const CostModel& costs = circumstances.costs;
  const Budget& budget = circumstances.budget;
  Allowance allowed;
  if (budget.requests) allowed.requests = static_cast<double>(*budget.requests);
  if (budget.queries) allowed.queries = static_cast<double>(*budget.queries);
  if (budget.records) allowed.records = static_cast<double>(*budget.records);
  if (budget.money && costs.price_per_record.micros > 0) {
    allowed.records = std::min(allowed.records, budget.money->dollars() / costs.price_per_record.dollars());
  }
  if (circumstances.time_allowed && costs.requests_per_second > 0) {
    const double seconds = std::chrono::duration<double>{*circumstances.time_allowed}.count();
    allowed.requests = std::min(allowed.requests, std::max(seconds, 0.0) * costs.requests_per_second);
  }
  return allowed;
}

// The price of visiting a new account, in one unit: so much for the account, and so much more for each slot.
struct VisitPrice {
  double fixed = 0;
  double per_slot = 0;

  double at(double degree) const { return fixed + per_slot * degree; }
  double degree_bought_by(double amount) const { return per_slot > 0 ? amount / per_slot : unlimited; }
};

struct VisitPrices {
  VisitPrice requests;
  VisitPrice queries;
  VisitPrice records;
};

VisitPrices visit_prices(const CostModel& costs, bool needs_neighbours_degrees) {
  const double look_ups = needs_neighbours_degrees && !costs.lists_carry_counts ? 1 : 0;
  const double batched = look_ups / costs.batch_size;
  if (costs.profile_carries_lists) return {{1, batched}, {1, look_ups}, {1, look_ups}};
  return {{2, 1.0 / costs.page_size + batched}, {costs.lists_carry_counts ? 1.0 : 2.0, look_ups}, {0, 1 + look_ups}};
}

double visits_bought(const Allowance& allowed, const VisitPrices& prices, double degree = planning::typical_degree) {
  return std::min({allowed.requests / prices.requests.at(degree), allowed.queries / prices.queries.at(degree),
                   allowed.records / prices.records.at(degree)});
}

// The balanced walk needs every neighbour's degree, and repays that unless each is paid for like a visit.
Method best_method(const Allowance& allowed, const CostModel& costs) {
  if (costs.register_costs.exists()) return Method::survey;
  const double balanced = visits_bought(allowed, visit_prices(costs, true));
  const double plain = visits_bought(allowed, visit_prices(costs, false));
  if (std::isinf(plain))
    return costs.lists_carry_counts || costs.batch_size >= planning::cheap_batch ? Method::balanced : Method::nbrw;
  return balanced * planning::balanced_gain >= plain ? Method::balanced : Method::nbrw;
}

bool needs_neighbours_degrees(const Plan& plan) {
  const WalkDescriptor& walk = descriptor_of(plan.method);
  return walk.weighting == WalkDescriptor::Weighting::tours ||
         (walk.proposal == WalkDescriptor::Proposal::by_degree && !plan.tuning.cost_reduction);
}

double slots_bought(Allowance allowed, const VisitPrices& prices) {
  if (std::isinf(allowed.requests)) allowed.requests = planning::open_ended_requests;
  return std::min({prices.requests.degree_bought_by(allowed.requests), prices.queries.degree_bought_by(allowed.queries),
                   prices.records.degree_bought_by(allowed.records)});
}

std::uint32_t as_degree(double slots) {
  return static_cast<std::uint32_t>(std::clamp<double>(slots, planning::least_max_degree, no_degree_limit));
}

std::uint32_t affordable_degree(double slots) {
  return as_degree(
      std::min(planning::degree_root_factor * std::sqrt(slots), slots * slots / planning::degree_square_divisor));
}

std::uint32_t best_walkers(const Circumstances& circumstances, const Allowance& allowed, const VisitPrices& prices) {
  constexpr std::size_t usual = planning::usual_walkers, most = planning::most_walkers;
  const std::size_t seeds = circumstances.seeds;
  const double affordable = visits_bought(allowed, prices, planning::dense_degree) / planning::steps_for_a_walker;
  const std::size_t fewest = seeds == 0 ? usual : std::clamp<std::size_t>(seeds, planning::fewest_walkers, usual);
  const std::size_t useful = seeds == 0 ? most : std::clamp(seeds, usual, most);
  // A step budget counts each walker's steps, so more walkers would spend more.
  if (circumstances.budget.steps || std::isinf(affordable)) return usual;
  return static_cast<std::uint32_t>(std::clamp(affordable, static_cast<double>(fewest), static_cast<double>(useful)));
}

// A Metropolis walker looks up one profile a round, so it takes many to fill a batch. About half its steps are visits.
bool gains_by_fuller_batches(const Plan& plan, const Circumstances& circumstances, double visits) {
  const WalkDescriptor& walk = descriptor_of(plan.method);
  const bool proposes = walk.proposal != WalkDescriptor::Proposal::none && !walk.has_dummy_edges;
  return proposes && !circumstances.costs.lists_carry_counts && circumstances.costs.batch_size > 1 &&
         !circumstances.budget.steps &&
         visits >= planning::visits_for_a_filling_walker * planning::batch_filling_walkers;
}

void plan_mhrw_phase(Plan& plan, const Budget& budget, const Allowance& allowed, const CostModel& costs) {
  constexpr auto never = std::numeric_limits<std::int64_t>::max();
  const auto share_of = [&](double whole) {
    return std::isinf(whole) ? never : static_cast<std::int64_t>(std::ceil(plan.tuning.phi * whole));
  };
  // A query takes about one request, and a list about as many records as a typical degree.
  const double records_per_query = costs.profile_carries_lists ? 1 : planning::typical_degree;
  const double queries = std::min({allowed.queries, allowed.requests, allowed.records / records_per_query});
  plan.mhrw_steps = budget.steps ? share_of(static_cast<double>(*budget.steps)) : never;
  plan.mhrw_queries = share_of(std::isinf(queries) && !budget.steps ? planning::open_ended_queries : queries);
}

void plan_survey(Plan& plan, const WalkSettings& settings, Allowance allowed, const CostModel& costs) {
  using namespace parameters::surveying;
  if (std::isinf(allowed.requests)) allowed.requests = open_ended_requests;
  const double requests = std::min(allowed.requests, std::min(allowed.records, allowed.queries) / costs.batch_size);
  const double batches =
      std::clamp(std::floor(requests / requests_for_a_batch_more), fewest_block_batches, most_block_batches);
  plan.survey = {costs.register_costs, costs.page_size, costs.batch_size,
                 costs.batch_size * static_cast<std::uint32_t>(batches)};
  if (!costs.lists_carry_counts) plan.survey.finds_needed = finds_for_a_look_up;
  plan.walkers = 1;
  plan.burn_in = 0;
  plan.max_degree = settings.max_degree.value_or(
      as_degree(slots_bought(allowed, visit_prices(costs, false)) * most_share_on_one_account));
}

}  // namespace

Plan make_plan(const WalkSettings& settings, const Circumstances& circumstances) {
  const CostModel& costs = circumstances.costs;
  const Allowance allowed = allowance_of(circumstances);
  Plan plan;
  plan.automatic = settings.method == Method::automatic;
  plan.method = plan.automatic ? best_method(allowed, costs) : settings.method;
  plan.random_seed = circumstances.random_seed;
  plan.uniform_starts = circumstances.seeds == 0;
  plan.lists_carry_counts = costs.lists_carry_counts;
  plan.profile_carries_lists = costs.profile_carries_lists;
  plan.tuning = settings.tuning;

  const WalkDescriptor& walk = descriptor_of(plan.method);
  plan.draws_from_register = !walk.follows_ties && costs.register_costs.kind == RegisterCosts::Kind::logged;
  plan.burn_in = settings.burn_in.value_or(walk.has_burn_in ? plan.burn_in : 0);
  const VisitPrices prices = visit_prices(costs, needs_neighbours_degrees(plan));
  plan.max_degree = settings.max_degree.value_or(affordable_degree(slots_bought(allowed, prices)));
  if (walk.weighting == WalkDescriptor::Weighting::tours) plan.walkers = best_walkers(circumstances, allowed, prices);
  if (gains_by_fuller_batches(plan, circumstances, visits_bought(allowed, prices)))
    plan.walkers = planning::batch_filling_walkers;
  plan.walkers = settings.walkers.value_or(plan.walkers);
  const bool records_bind =
      allowed.records / prices.records.at(planning::typical_degree) <= visits_bought(allowed, prices);
  plan.scarce = records_bind && !std::isinf(allowed.records) ? Scarce::records : Scarce::requests;
  plan.scouting_slots = as_degree(slots_bought(allowed, prices) / planning::scouting_budget_divisor);
  if (plan.walkers > planning::usual_walkers) plan.scouting_steps = planning::scouting_steps_of_many;
  const double look_ups = std::min({allowed.requests, allowed.queries, allowed.records});
  const auto& steps = circumstances.budget.steps;
  if (const double most = std::min(look_ups, steps ? static_cast<double>(*steps) * plan.walkers : unlimited);
      !std::isinf(most))
    plan.most_seeds = static_cast<std::size_t>(planning::share_on_seeds * most);
  if (walk.weighting == WalkDescriptor::Weighting::tours) {
    if (!settings.max_degree)
      plan.celebrity_slots = as_degree(planning::share_on_celebrities * slots_bought(allowed, prices));
    if (circumstances.can_draw && look_ups >= planning::least_requests_to_check && !std::isinf(look_ups)) {
      plan.check_draws = static_cast<std::size_t>(std::clamp(look_ups / planning::requests_for_a_check_draw,
                                                             planning::fewest_check_draws, planning::most_check_draws));
    }
  }
  plan_mhrw_phase(plan, circumstances.budget, allowed, costs);
  if (is_survey(plan.method)) plan_survey(plan, settings, allowed, costs);
  return plan;
}

}  // namespace saunter
