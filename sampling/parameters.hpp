#pragma once

#include <cstddef>
#include <cstdint>

// Every number that was chosen by judgement or by trial, and that can change a sample, an estimate or a verdict.
// docs/method.md says on which networks they were tuned. Sizes of caches are not here, since they change only speed.
namespace saunter::parameters {

// What `auto` chooses. A crawl stores the outcome as its plan, so a change here affects only new crawls.
namespace planning {
inline constexpr double typical_degree = 50;            // of a visited account, which nobody knows before the crawl
inline constexpr double dense_degree = 500;             // the same on a dense network, where visits are dear
inline constexpr double balanced_gain = 6;              // a balanced visit tells about as much as so many plain ones
inline constexpr std::uint32_t cheap_batch = 10;        // look-ups this large make neighbours' degrees affordable
inline constexpr double open_ended_requests = 400'000;  // without a budget, one celebrity still must not take weeks
inline constexpr double open_ended_queries = 10'000;    // without a budget, the MHRW phase still must end
// With a budget of B list entries, max_degree = min(root_factor * sqrt(B), B^2 / square_divisor). Too low a limit loses
// the accounts that only celebrities are tied to, and too high a one spends the budget on a few lists. The root lets
// both errors fall, and the square holds it down in small budgets, which have more noise than bias to fear.
inline constexpr double degree_root_factor = 64;
inline constexpr double degree_square_divisor = 500'000;
inline constexpr double least_max_degree = 1000;  // lower limits shut out ordinary accounts
// A crawl that has begun takes a higher limit only if that is so much higher, since its tours so far then lose their
// weight.
inline constexpr double least_limit_growth = 1.5;
inline constexpr double share_on_celebrities =
    0.25;  // of the budget, for accounts above the limit that many lists show

inline constexpr double share_on_seeds = 0.1;  // of the budget, at most, for looking seeds up
// Uniform draws that show whom the balanced walk misses. The fewest show a fifth of the accounts plainly.
inline constexpr double requests_for_a_check_draw = 200, fewest_check_draws = 25, most_check_draws = 400;
inline constexpr double least_requests_to_check = 1500;

// More walkers find more regions, but each wastes its scouting and its last, unfinished tour.
inline constexpr std::size_t fewest_walkers = 4, usual_walkers = 8, most_walkers = 32;
inline constexpr double steps_for_a_walker = 50;            // a further walker is added only if each can take so many
inline constexpr std::uint32_t batch_filling_walkers = 24;  // each looks up one profile a round; Bluesky takes 25
inline constexpr double visits_for_a_filling_walker = 150;  // with fewer, their burn-in costs more than batches save
inline constexpr std::uint32_t scouting_steps = 5;          // enough for a frontier that reaches beyond the seeds
inline constexpr std::uint32_t scouting_steps_of_many = 3;  // more than the usual walkers get there sooner
inline constexpr double scouting_budget_divisor = 10;       // scouting beside hubs may take a tenth of the budget
inline constexpr std::uint32_t most_seen = 1'000'000;       // bounds the daemon's memory and its checkpoints
inline constexpr double burn_in = 0.1;                      // as in the published comparisons
}  // namespace planning

// How the balanced walk shapes its tours. Any positive values leave it unbiased, and weighing reads what the walk
// recorded, never these: they can be changed in any release, even under a crawl that goes on.
struct Touring {
  double prior_finder_slots = 15;  // so many of a finder's slots say as much about its novelty as the crawl's average
  double prior_novelty = 0.5;      // keeps gates open when no account has been seen just once
  double exhausted_gate = 0.2;     // for an account whose stated slots are all known: counts can trail their lists
  // All gates together, over the credit that they should bring. Wider gates give more and shorter tours.
  double gate_scale_for_requests = 1.2;
  double gate_scale_for_records = 0.8;
  double least_mean_gate = 0.02;  // narrower gates would keep tours from ending
  double leaf_discount = 0.7;     // narrows a tie to an unseen account that has hardly any other slot to show
  double least_turn = 0.4;        // the wheel turns by this share of a circle, which seldom leads straight back,
  double turn_spread = 0.2;       // and by up to this much more at random, so that no path repeats
  double seed_gates =
      0.5;  // those of seeds that scouting left unread, over all others: each may be the only way into a region
  double least_celebrity_share = 0.05;  // of the lists read, that must show an account for the limit to be raised to it
  std::uint64_t last_celebrity_round = 64;  // a later rise would cost too many tours their weight
  std::uint64_t chart_gap_percent = 10;     // a chart takes time in proportion to S, so the gaps between charts grow
  std::uint64_t stale_tour_ratio = 4;    // a tour from when the crawl was so much younger wastes most of what is known,
  std::uint64_t least_stale_round = 24;  // but the first tours need time to finish
};

// How the survey divides its budget. As with the tours, weighing reads only what it recorded.
namespace surveying {
inline constexpr double share_on_lists = 0.25;     // of the spending: more finds smaller hubs, but leaves fewer draws
inline constexpr double first_list_requests = 16;  // beyond that share, so that a tiny network's lists are read too
inline constexpr double most_share_on_one_account = 0.01;  // of the budget; it sets max_degree
inline constexpr double open_ended_requests = 10'000;  // stands in for the budget where only precision or steps end it
// Most accounts that just one block's lists show are too small to pay for.
inline constexpr std::uint32_t finds_for_a_look_up = 2;
// A block's entries fill so many look-ups. Longer blocks need fewer requests to the register, but a small budget needs
// enough of them to be spread well.
inline constexpr double fewest_block_batches = 2, most_block_batches = 4, requests_for_a_batch_more = 250;
inline constexpr std::size_t trial_blocks = 4;  // enough to tell about how densely the register is filled
inline constexpr double block_filling = 0.85;   // of a sparse register's page, so that a block seldom takes two
// The last round is paid for but unfinished, so a round is a small share of all so far.
inline constexpr std::size_t blocks_for_one_more_a_round = 100, most_blocks_a_round = 64;
}  // namespace surveying

// How stored visits become weights and intervals. A change here applies to old crawls at their next refresh.
namespace weighing {
inline constexpr std::size_t most_replicates = 16;        // Student's t is then within a tenth of the normal factor
inline constexpr std::size_t large_sample = 2'000'000;    // above it half as many serve: they are most of the memory
inline constexpr std::size_t least_walkers_as_parts = 4;  // fewer give too wide a t, so each is cut into spells,
inline constexpr std::size_t spell_parts = 8;             // to make about so many parts
inline constexpr double chart_weight_power = 0.25;        // of a chart's round: later tours have less left to estimate
inline constexpr std::size_t scouting_counts_until = 2;   // times its own length; it leans to the seeds, but is all
                                                          // that a shorter crawl has
inline constexpr std::uint32_t longest_short_tour = 4;    // such a tour is hardly ever cut off
inline constexpr std::uint64_t first_era_rounds = 3;      // eras double in length, as the rule for cutting off does
inline constexpr double prior_finished_tours = 0.5;       // keeps some weight in an era whose one long tour was cut off
// A replicate also leaves out this much of a second part, which widens intervals by a seventh. They need it: tours
// have heavy tails, and a crawl that lacks a long one both errs and looks precise.
inline constexpr double second_part_left_out = 0.5;
// Nobody knows what the tours that were cut off would still have found. One standard error is so many times what they
// did find, since their lengths have a heavy tail.
inline constexpr double doubt_of_unfinished_tours = 2;
inline constexpr std::size_t least_tours_to_calibrate = 30;  // fewer cannot estimate the two slopes
inline constexpr std::size_t most_refused_percent = 1;  // of lists: a hidden dead end keeps credit that it cannot give
inline constexpr double calibration_ridge = 1e-6;       // lets calibration go on where one kind of frontier is absent
// Tours have missed a region if the accounts seen since outnumber their estimate of all by so many standard errors.
inline constexpr double refuting_errors = 3;
inline constexpr double least_missed_share =
    0.03;  // of the accounts: less is no region, only the tours' own small bias
inline constexpr std::size_t least_tours_for_size = 5;      // the size is a ratio over finished tours,
inline constexpr std::size_t least_meetings_for_size = 10;  // or over accounts that two walkers met; fewer are noise
inline constexpr double least_effective_size = 10;  // below it a t interval covers too rarely, as for a rare share
}  // namespace weighing

// The limits past which a crawl is `not converged`.
namespace verdict {
// Lists count as cut where, among so many accounts, more than this share of the follows shows at one end only.
inline constexpr std::size_t lists_compared = 2000;
inline constexpr double most_one_sided_share = 0.05;
inline constexpr double least_one_sided_follows = 10;
inline constexpr std::size_t least_rounds = 40;       // shorter paths cannot show that walkers disagree
inline constexpr std::size_t least_visited = 100;     // fewer seldom include the large accounts that sway a mean
inline constexpr std::size_t least_population = 100;  // a smaller one is an island, whatever is exact about it
inline constexpr std::size_t confined_visits = 5000;  // so many visits to too few accounts: more budget will not help
inline constexpr std::size_t least_blocks = 16;       // of a survey: one for each replicate
inline constexpr double most_r_hat = 1.1;             // Gelman and Rubin's limit
inline constexpr double least_effective_size = 50;
inline constexpr double most_heaviest_share = 0.1;       // one visit with more of the weight decides the estimate
inline constexpr double least_tour_visits = 200;         // with fewer, a label's intervals hold in under 90% of runs
inline constexpr double most_unfinished_for_size = 0.6;  // of those visits: beyond it the size is only a lower bound
// A figure is unsettled if it is worth under `least_effective_size` draws although so many times more accounts carry
// it.
inline constexpr double clustered_design_effect = 4;
// A network that hid one region for this share of the crawl may well be hiding another.
inline constexpr double latest_region = 0.1;
inline constexpr double most_share_out_of_reach = 0.02;  // above it the figures are `approximate`
inline constexpr double unlisted_share_of_count = 0.1;   // of a celebrity's: deleted and blocked accounts, on no list
inline constexpr std::uint32_t most_checked_degree = 4;  // a drawn account with more ties nearly always has an open one
// A border between the starts' territories is a bottleneck if under this share of ties cross it,
inline constexpr double most_share_across = 0.01;
inline constexpr double least_meetings_within = 50;  // with enough ties on each side to tell,
// Tours weigh a small region rightly by themselves, and in a large network many are shut in for a while.
inline constexpr double least_share_of_a_region = 0.15;
inline constexpr double enough_crossings = 30;        // and too few crossings to estimate the sides' shares
inline constexpr double least_meetings_across = 100;  // so many ties across a border settle that it is none
}  // namespace verdict

// By how much a crawl that has not converged is advised to raise its budget: enough to pass with room to spare.
namespace advice {
inline constexpr double times_the_shortfall_in_length = 1.5, times_the_shortfall_in_information = 2;
// The balanced walk's mean followers has usually settled once its lists have so many slots, within these numbers of
// visits.
inline constexpr double settling_slots = 80'000, fewest_settling_visits = 400, most_settling_visits = 1600;
inline constexpr double for_disagreement = 4, for_a_heavy_visit = 3;
}  // namespace advice

}  // namespace saunter::parameters
