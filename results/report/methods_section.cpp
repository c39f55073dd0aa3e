#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/render/budget_text.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/methods.hpp"

namespace saunter {
namespace {

std::string collection_paragraph(const ReportSource& source) {
  const CrawlRecord& record = source.crawl.record;
  std::vector<DaemonRun> runs = read_runs(source.crawl.db);
  if (runs.empty()) runs.push_back({record.created_at, record.created_at, SAUNTER_VERSION});
  WallTime last = runs.front().started_at;
  Duration downtime{0};
  std::vector<std::string> versions;
  for (const DaemonRun& run : runs) {
    downtime += std::max(Duration{0}, run.started_at - last);
    last = std::max(last, run.last_seen_at);
    if (std::ranges::count(versions, run.version) == 0) versions.push_back(run.version);
  }
  std::string text = fmt::format("We sampled {} with saunter {} and its {} adapter between {} and {}",
                                 record.simulated ? "a simulated network" : "the network", fmt::join(versions, " and "),
                                 record.api, iso_text(runs.front().started_at), iso_text(last));
  text += runs.size() > 1
              ? fmt::format(", in {} runs with {} of downtime between them.", runs.size(), duration_text(downtime))
              : ", without downtime.";
  const Spending spent = source.spent();
  text += fmt::format(" This took {} requests, which returned {} account records", count_text(spent.requests),
                      count_text(spent.records));
  if (spent.money.micros > 0) text += " and cost " + money_text(spent.money);
  if (const auto earlier = read_earlier_crawls(source.crawl.db)) {
    text += ". We also used the replies of earlier crawling";
    if (earlier->began_at)
      text += fmt::format(" between {} and {}", iso_text(*earlier->began_at), iso_text(*earlier->ended_at));
    text += earlier->requests > 0 ? fmt::format(", which took {} requests", count_text(earlier->requests))
                                  : ", whose dates and costs are not included here";
    if (earlier->micros > 0) text += " and cost " + money_text({earlier->micros});
  }
  std::string population = source.population();
  if (population.starts_with("The ")) population.front() = 't';
  return text + (population.empty() ? "." : ". The population is " + population);
}

std::string survey_sentences(const Plan& plan, const Trace& trace) {
  const auto blocks = trace.survey.blocks_within(trace.visits.size());
  const std::int64_t found = trace.survey.count_found();
  return fmt::format(
      " We drew {} blocks, {:.3g}% of the register's positions, which held {} accounts. Since draws miss most large "
      "accounts, we also read the followers and followees of {} drawn accounts, chosen with known chances. The {} "
      "accounts that appeared in the lists of at least {} of the blocks each stand for themselves alone, and the other "
      "drawn accounts are weighted by the inverse of the share drawn. Accounts that were gone or had opted out were "
      "left out.",
      count_text(std::ssize(blocks)), 100 * share_of_register(blocks), count_text(std::ssize(trace.visits)),
      count_text(std::ssize(trace.survey.accounts) - found), count_text(found), plan.survey.finds_needed);
}

// The seeds that were used: those that walkers started from, and those that the balanced walk has read since.
std::vector<std::string> used_seeds(const ReportSource& source, std::size_t visits) {
  RowIndex visited;
  for (const Visit& visit : std::span{source.trace.visits}.first(visits)) visited.insert(visit.account);
  std::vector<std::string> names;
  for (NamedSeed& seed : read_seeds(source.crawl.db)) {
    if (visited.contains(seed.account)) names.push_back(std::move(seed.name));
  }
  return names;
}

std::vector<std::string> used_seeds(const ReportSource& source) {
  return used_seeds(source, walks_tours(source.plan()) ? source.trace.visits.size() : source.trace.walkers);
}

std::string starts_text(const ReportSource& source) {
  if (source.plan().uniform_starts) return "an account drawn at random";
  if (read_seeds(source.crawl.db).empty()) return "an account drawn from the server's directory";
  RowIndex starts;
  for (const Visit& visit : std::span{source.trace.visits}.first(source.trace.walkers)) starts.insert(visit.account);
  const std::size_t seeds = used_seeds(source, source.trace.walkers).size();
  std::string text = starts.size() == 1 ? "one seed account" : fmt::format("one of {} seed accounts", starts.size());
  if (seeds < starts.size())
    text += fmt::format(" ({} of them a neighbour in place of a seed too large to list)", starts.size() - seeds);
  const std::size_t further = used_seeds(source).size() - seeds;
  return further > 0 ? text + fmt::format(", and the walk also visited {} further seeds", further) : text;
}

std::string walk_paragraph(const ReportSource& source) {
  const Plan& plan = source.plan();
  const WalkDescriptor& walk = descriptor_of(plan.method);
  const auto steps = static_cast<std::int64_t>(source.trace.rounds()) - 1;
  std::string text =
      "The sample was drawn by " + fmt::format(fmt::runtime(walk.description), walk.citation.in_text) + ".";
  if (is_survey(plan.method)) return text + survey_sentences(plan, source.trace);
  if (!walk.follows_ties) return text + fmt::format(" We made {} draws.", count_text(std::ssize(source.trace.visits)));
  if (reduces_costs(plan.method, plan.tuning))
    text += " Degrees not yet known were replaced by the mean from a first phase of plain MHRW.";
  text += fmt::format(" Each of {} walkers took {} steps, with follows usable in either direction, starting from {}",
                      plan.walkers, count_text(steps), starts_text(source));
  text += plan.burn_in > 0
              ? fmt::format("; the first {:g}% of the steps were discarded as burn-in.", 100 * plan.burn_in)
              : ".";
  text += " Accounts that were private, gone or had opted out were not visited";
  if (plan.max_degree != no_degree_limit) {
    text += fmt::format(", nor were those with over {} followers and followees together", count_text(plan.max_degree));
  }
  const bool counts_others = source.estimate("share_not_visitable").value_or(Estimate{}).value > 0;
  return text + (counts_others
                     ? ". Private and large accounts were nonetheless given weight from their neighbours' lists."
                     : ".");
}

std::string inference_paragraph(const ReportSource& source) {
  static constexpr std::array<std::string_view, 3> verdicts{
      "The crawl passed saunter's convergence checks.", "The crawl did not pass saunter's convergence checks.",
      "The estimates are approximate: the intervals do not include the method's bias."};
  std::string text = fmt::format("Estimates are weighted over {} accounts.", count_text(source.weighing.accounts));
  const std::size_t replicates = count_replicates(source.crawl.db, Frame::sample);
  if (source.weighing.is_census) {
    text += is_survey(source.plan().method)
                ? " These are all that the register holds, so only reciprocity has a sampling error."
                : " These are all that can be reached, so there is no sampling error.";
  } else if (replicates > 1) {
    text += fmt::format(
        " The 95% intervals come from a jackknife (JK1) over {} parts of the crawl, with Student's t on {} "
        "degrees of freedom, for quantiles from Woodruff's method, and for shares near 0 or 1 from Korn and "
        "Graubard's.",
        replicates, replicates - 1);
  }
  if (const auto missed = source.estimate("share_out_of_reach");
      missed && missed->low > parameters::verdict::most_share_out_of_reach) {
    text += fmt::format(
        " At least {:.0f}% of the network's accounts were out of the walk's reach, and the estimates do not describe "
        "them.",
        100 * *missed->low);
  }
  return fmt::format("{} {}", text, verdicts[static_cast<std::size_t>(source.weighing.diagnosis.verdict)]);
}

std::string settings_list(const Plan& plan) {
  const Tuning& tuning = plan.tuning;
  std::string text =
      fmt::format("method {}{}, walkers {}, random_seed {}, burn_in {:g}", name_of(plan.method),
                  plan.automatic ? " (chosen by auto)" : "", plan.walkers, plan.random_seed, plan.burn_in);
  if (plan.max_degree != no_degree_limit) text += fmt::format(", max_degree {}", plan.max_degree);
  if (descriptor_of(plan.method).has_key("beta")) text += fmt::format(", beta {:g}", tuning.beta);
  if (reduces_costs(plan.method, plan.tuning)) {
    text += fmt::format(", phi {:g}, known_degrees {}", tuning.phi,
                        tuning.known_degrees == KnownDegrees::live ? "live" : "epochs");
  }
  if (descriptor_of(plan.method).has_key("warmup"))
    text += fmt::format(", warmup {}, delta {:g}, gamma {}", tuning.warmup, tuning.delta, tuning.gamma);
  return text;
}

std::string seed_list(const ReportSource& source) {
  constexpr std::int64_t most_named = 50;
  std::vector<std::string> names = used_seeds(source);
  const std::int64_t others = std::ssize(names) - most_named;
  if (others > 0) names.resize(most_named);
  return fmt::format("{}{}", fmt::join(names, ", "), others > 0 ? fmt::format(" and {} more", count_text(others)) : "");
}

}  // namespace

void add_methods(const ReportSource& source, Blocks& blocks) {
  const CrawlRecord& record = source.crawl.record;
  const auto add_quotation = [&](std::string text) {
    blocks.emplace_back(Paragraph{std::move(text), Paragraph::Style::quotation});
  };
  if (source.trace.rounds() == 0) return;
  blocks.emplace_back(Heading{"Methods, for a paper"});
  add_quotation(collection_paragraph(source));
  add_quotation(walk_paragraph(source));
  if (source.weighing.accounts > 0) add_quotation(inference_paragraph(source));

  std::string settings =
      fmt::format("Settings: {}. Budget: {}.", settings_list(record.plan), budget_text(record.budget, ", or "));
  if (!record.fields.empty()) settings += fmt::format(" Stored fields: {}.", fmt::join(record.fields, ", "));
  if (!record.url.empty()) settings += fmt::format(" Server: {}.", record.url);
  if (!record.plan.uniform_starts && descriptor_of(record.plan.method).follows_ties && !used_seeds(source).empty())
    settings += fmt::format(" Seeds: {}.", seed_list(source));
  add_quotation(settings);
  add_quotation(std::string{descriptor_of(record.plan.method).citation.reference});
}

}  // namespace saunter
