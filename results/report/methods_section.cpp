#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/render/budget_text.hpp"
#include "results/report/sections.hpp"
#include "sampling/walks/methods.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

struct RunHistory {
  WallTime first;
  WallTime last;
  Duration downtime{0};
  std::int64_t runs = 0;
  std::vector<std::string> versions;
};

RunHistory run_history(const ReportSource& source) {
  RunHistory history{source.crawl.record.created_at, source.crawl.record.created_at};
  Sql{source.crawl.db, "SELECT started_at, last_seen_at, version FROM run ORDER BY rowid"}.each_row(
      [&](const Sql& row) {
        const WallTime start = unix_time(row.whole(0));
        if (history.runs++ == 0) history.first = history.last = start;
        history.downtime += std::max(Duration{0}, start - history.last);
        history.last = std::max(history.last, unix_time(row.whole(1)));
        if (std::ranges::count(history.versions, row.text(2)) == 0) history.versions.emplace_back(row.text(2));
      });
  if (history.versions.empty()) history.versions.emplace_back(SAUNTER_VERSION);
  return history;
}

std::string collection_paragraph(const ReportSource& source) {
  const CrawlRecord& record = source.crawl.record;
  const RunHistory history = run_history(source);
  std::string text =
      fmt::format("We sampled {} with saunter {} and its {} adapter between {} and {}",
                  record.simulated ? "a simulated network" : "the network", fmt::join(history.versions, " and "),
                  record.api, iso_text(history.first), iso_text(history.last));
  text += history.runs > 1 ? fmt::format(", in {} runs with {} of downtime between them.", history.runs,
                                         duration_text(history.downtime))
                           : ", without downtime.";
  text += fmt::format(" This took {} requests, which returned {} account records", count_text(source.spent.requests),
                      count_text(source.spent.records));
  if (source.spent.money.micros > 0) text += " and cost " + money_text(source.spent.money);
  std::string population = record.population;
  if (population.starts_with("The ")) population.front() = 't';
  return text + (population.empty() ? "." : ". The population is " + population);
}

std::string walk_paragraph(const ReportSource& source) {
  const Plan& plan = source.plan();
  const WalkDescriptor& walk = descriptor_of(plan.method);
  const auto steps = static_cast<std::int64_t>(source.trace.rounds()) - 1;
  std::string text =
      "The sample was drawn by " + fmt::format(fmt::runtime(walk.description), walk.citation.in_text) + ".";
  if (!walk.follows_ties) return text + fmt::format(" We made {} draws.", count_text(std::ssize(source.trace.visits)));
  if (reduces_costs(plan.method, plan.tuning))
    text += " Degrees not yet known were replaced by the mean from a first phase of plain MHRW.";
  const std::int64_t seeds = source.crawl.count("SELECT count(*) FROM seed");
  text += fmt::format(" Each of {} walkers took {} steps, with follows usable in either direction, starting from {}",
                      plan.walkers, count_text(steps),
                      plan.uniform_starts ? "an account drawn uniformly at random"
                      : seeds == 1        ? "one seed account"
                                          : fmt::format("one of {} seed accounts", count_text(seeds)));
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
  const std::int64_t replicates = source.crawl.count("SELECT count(*) FROM replicate");
  if (is_whole_population(source.weighing.accounts, source.estimate("population_size"))) {
    text += " These are all that can be reached, so there is no sampling error.";
  } else if (replicates > 1) {
    text += fmt::format(
        " The 95% intervals come from a jackknife (JK1) over {} parts of the crawl, with Student's t on {} "
        "degrees of freedom, for quantiles from Woodruff's method, and for shares near 0 or 1 from Korn and "
        "Graubard's.",
        replicates, replicates - 1);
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
  std::vector<std::string> names;
  Sql{source.crawl.db,
      "SELECT coalesce('@' || nullif(handle, ''), id, '(erased)') FROM seed JOIN account ON key = account "
      "ORDER BY place LIMIT ?"}
      .with(most_named)
      .each_row([&](const Sql& row) { names.emplace_back(row.text(0)); });
  const std::int64_t others = source.crawl.count("SELECT count(*) FROM seed") - most_named;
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
  if (!record.plan.uniform_starts) settings += fmt::format(" Seeds: {}.", seed_list(source));
  add_quotation(settings);
  add_quotation(std::string{descriptor_of(record.plan.method).citation.reference});
}

}  // namespace saunter
