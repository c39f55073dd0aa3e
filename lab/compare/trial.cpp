#include "lab/compare/trial.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "lab/compare/observer.hpp"
#include "sampling/walks/memory_crawl.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter::comparison {
namespace {

constexpr std::uint64_t run_stream = 0xC0'0000'0000;
constexpr std::uint64_t seed_stream = 0xC1'0000'0000;

struct Checkpoint {
  std::size_t rounds = 0;
  Along along = Along::end;
  double at = 0;
};

// Adds checkpoints along one unit: at round numbers, and at the budget. Past what the run reached, only its own
// budget counts as reached, and then only if that is what ended it or nothing was left to fetch.
template <class Amount>
void add_checkpoints(const MemoryCrawl& crawl, Along along, std::optional<Amount> Budget::* unit, const Budget& budget,
                     double reached, std::vector<Checkpoint>& checkpoints) {
  const auto number = [](auto amount) {
    if constexpr (std::is_same_v<Amount, Money>) {
      return amount.dollars();
    } else {
      return static_cast<double>(amount);
    }
  };
  const int limits = !!budget.steps + !!budget.queries + !!budget.requests + !!budget.records + !!budget.money;
  const double last = budget.*unit && limits == 1 ? number(*(budget.*unit)) : reached;
  std::vector<double> marks = round_marks(std::is_same_v<Amount, Money> ? 1 : 10, last);
  if (budget.*unit && last == number(*(budget.*unit)) && (marks.empty() || marks.back() < last)) marks.push_back(last);
  for (const double mark : marks) {
    Budget smaller;
    if constexpr (std::is_same_v<Amount, Money>) {
      smaller.*unit = Money::from_dollars(mark);
    } else {
      smaller.*unit = std::llround(mark);
    }
    if (const std::size_t rounds = crawl.rounds_within(smaller); rounds > 1)
      checkpoints.push_back({rounds, along, mark});
  }
}

std::vector<Checkpoint> checkpoints_of(const MemoryCrawl& crawl, const Study& study) {
  std::vector<Checkpoint> checkpoints{{crawl.trace.rounds()}};
  if (!study.curves) return checkpoints;
  const Budget& budget = study.budget;
  const Spending spent = crawl.spent();
  const auto add = [&](Along along, auto unit, auto reached) {
    add_checkpoints(crawl, along, unit, budget, static_cast<double>(reached), checkpoints);
  };
  add(Along::steps, &Budget::steps, crawl.trace.steps_after(crawl.trace.rounds()));
  add(Along::queries, &Budget::queries, spent.queries);
  if (budget.requests) add(Along::requests, &Budget::requests, spent.requests);
  if (budget.records) add(Along::records, &Budget::records, spent.records);
  if (budget.money) add(Along::money, &Budget::money, spent.money.dollars());
  std::ranges::stable_sort(checkpoints, {}, &Checkpoint::rounds);
  return checkpoints;
}

}  // namespace

Trials::Trials(const Study& study, const Contender& contender, const Truth& truth) : study_(study), truth_(truth) {
  if (study.seeds != Seeds::uniform) {
    seed_count_ = study.seed_count.value_or(contender.settings.walkers.value_or(Plan{}.walkers));
  }
  plan_ = make_plan(contender.settings,
                    {.costs = study.costs, .budget = study.budget, .seeds = seed_count_, .can_draw = study.can_draw});
  if (reads_register(plan_) && study.costs.register_costs.kind == RegisterCosts::Kind::logged)
    log_ = sign_up_log(truth.served.graph(), 1);
  if (seed_count_ == 0) return;
  const ServedGraph& served = truth.served;
  for (std::size_t index = 0; index < served.size(); ++index) {
    const Profile profile = served.profile(key_at(index));
    if (profile.state != AccountState::ok || profile.degree > plan_.max_degree) continue;
    if (!served.neighbours(key_at(index)).slots.empty()) eligible_seeds_.push_back(key_at(index));
  }
  if (eligible_seeds_.empty()) throw UsageError("the graph has no account that can be a seed; raise max_degree");
  if (study.seeds != Seeds::popular) return;
  std::vector<AccountKey> most_popular(std::min(seed_count_, eligible_seeds_.size()));
  const auto rank = [&](AccountKey account) { return std::pair{served.profile(account).degree, account}; };
  std::ranges::partial_sort_copy(eligible_seeds_, most_popular, std::greater{}, rank, rank);
  eligible_seeds_ = std::move(most_popular);
}

std::vector<AccountKey> Trials::seeds_for(const Plan& plan) const {
  if (study_.seeds != Seeds::listed) return eligible_seeds_;
  Rng rng{plan.random_seed, seed_stream, 0};
  std::vector<AccountKey> seeds(seed_count_);
  for (AccountKey& seed : seeds) seed = eligible_seeds_[rng.below(eligible_seeds_.size())];
  return seeds;
}

std::vector<Measurement> Trials::run(std::size_t number) const {
  Plan plan = plan_;
  plan.random_seed = Rng{study_.random_seed, run_stream, number}.next();
  MemoryGraph graph{truth_.served,
                    {study_.costs, plan.max_degree, plan.random_seed, true, log_, plan.draws_from_register}};
  const auto walk = start_in_memory(plan, seeds_for(plan), graph);
  const MemoryCrawl crawl = crawl_in_memory(*walk, plan, graph, study_.budget);
  if (crawl.trace.visits.empty()) return {};

  Observer observer{study_, truth_, plan, *walk, crawl, graph};
  std::vector<Measurement> measurements;
  for (const Checkpoint& checkpoint : checkpoints_of(crawl, study_)) {
    for (Measurement measurement : observer.after(checkpoint.rounds)) {
      measurement.point.along = checkpoint.along;
      measurement.point.at = checkpoint.at;
      measurements.push_back(measurement);
    }
  }
  if (study_.curves) observer.add_distributions(measurements);
  return measurements;
}

}  // namespace saunter::comparison
