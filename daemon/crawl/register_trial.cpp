#include "daemon/crawl/register_trial.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "daemon/crawl/asking_graph.hpp"
#include "daemon/crawl/fixed_settings.hpp"
#include "daemon/io/log.hpp"
#include "sampling/walks/methods.hpp"
#include "sampling/walks/walk.hpp"

namespace saunter {
namespace {

// They are spread over the whole register, so if none has an account, a survey would spend its budget on unused ids.
constexpr std::size_t most_trial_blocks = 64;

struct Trial {
  bool has_accounts = false;
  std::optional<AccountKey> with_follows;
};

Trial take_first_steps(const Plan& plan, AskingGraph& graph) {
  const auto survey = make_walk(plan, {});
  Trace trace;
  Trial trial;
  for (Visit visit; !trial.with_follows && trace.survey.blocks.size() <= most_trial_blocks; survey->hand_over(trace)) {
    const Progress progress = survey->advance(graph, {&visit, 1});
    if (progress == Progress::exhausted) break;
    if (progress == Progress::waiting) graph.fetch_missing();
    if (progress != Progress::stepped) continue;
    trial.has_accounts = true;
    const Profile profile = *graph.profile(visit.account);
    if (profile.state == AccountState::ok && profile.degree > 0) trial.with_follows = visit.account;
  }
  return trial;
}

}  // namespace

std::optional<AccountKey> try_register(Fetcher& fetcher, FetchLoop& loop, const Config& config, NetworkSetup& setup,
                                       CrawlRecord& record, WallTime now) {
  if (!is_survey(record.plan.method)) return std::nullopt;
  std::string cause = "the positions tried hold no account; walk.id_ranges can say where a network's ids are";
  try {
    AskingGraph graph(fetcher, loop);
    if (const Trial trial = take_first_steps(record.plan, graph); trial.has_accounts) return trial.with_follows;
  } catch (const Halt& halt) {
    if (!halt.is_closed_register) throw;
    cause = halt.what();
  }
  if (!record.plan.automatic) {
    throw UsageError(fmt::format("{}: the register cannot be surveyed: {}", config.origin("walk.method"), cause));
  }
  log_warning(fmt::format(
      "the register is closed, so `auto` walks from {}, and describes only the accounts that a walk reaches: {}",
      setup.seeds.empty() ? "accounts drawn at random" : "the seeds", cause));
  setup.costs.register_costs = {};
  plan_crawl(record, config, setup, fetcher.traits(), now);
  record.population += " The network's register of all accounts was closed, so it could not be surveyed.";
  fetcher.follow(record.plan);
  return std::nullopt;
}

}  // namespace saunter
