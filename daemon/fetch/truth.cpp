#include "daemon/fetch/truth.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

namespace saunter {
namespace {

using Level = Surprise::Level;

// A spell can slip between two witnesses only if it is shorter than this, and covers no more replies than that.
constexpr Duration closeness = std::chrono::seconds{30};
constexpr std::size_t longest_believed_run = 8;
constexpr std::size_t run_for_a_canary = 20;
constexpr std::size_t witnesses_kept = 64;
// Checks that could be done without may take one in so many of a route's requests and records.
constexpr std::int64_t spare_share_for_gross = 300, spare_share = 600;
constexpr int most_doubts = 4;
// Where blanks are so common that checking each has taken one request in 200, only an unlikely run of them surprises.
constexpr std::int64_t most_share_for_blanks = 200, first_checks_of_blanks = 3, least_usual_blanks = 12;
constexpr double unlikely_run = 0.001;

Level level_of(const Claim& claim) { return claim.surprise.level; }

bool is_repeated(const Claim& claim) {
  return claim.job->doubted.was_witnessed && claim.job->doubted.gist == claim.surprise.gist;
}

void send_back(Claim& claim, TruthTest::Rulings& rulings, bool was_witnessed) {
  Doubted& doubted = claim.job->doubted;
  doubted = {doubted.times + 1, claim.surprise.gist, was_witnessed};
  rulings.to_ask_again.push_back(std::move(claim.job));
}

void drop(Claim& claim, TruthTest::Rulings& rulings) {
  claim.job->doubted = {};
  rulings.to_ask_again.push_back(std::move(claim.job));
}

}  // namespace

void TruthTest::Route::add(const Witness& witness) {
  if (witness.strength == 0) return;
  blanks_in_a_row = 0;
  witnesses.push_back(witness);
  if (witnesses.size() > witnesses_kept) witnesses.pop_front();
}

const TruthTest::Witness* TruthTest::Route::witness_after(const Claim& claim) const {
  const auto found = std::ranges::find_if(witnesses, [&](const Witness& witness) {
    return witness.began.ticket > claim.ticket && witness.strength >= claim.surprise.needs;
  });
  return found == witnesses.end() ? nullptr : &*found;
}

bool TruthTest::Route::is_closely_witnessed(const Claim& claim) const {
  const SteadyTime earliest = witness_after(claim)->arrived - closeness;
  return held.size() <= longest_believed_run && std::ranges::any_of(witnesses, [&](const Witness& witness) {
           return witness.last < claim.job->began.ticket && witness.began.at >= earliest &&
                  witness.strength >= claim.surprise.needs;
         });
}

bool TruthTest::Route::expects_a_blank() const {
  const double share = static_cast<double>(believed_blanks) / static_cast<double>(replies);
  return believed_blanks >= least_usual_blanks &&
         check_requests > first_checks_of_blanks + replies / most_share_for_blanks &&
         std::pow(share, static_cast<double>(blanks_in_a_row)) > unlikely_run;
}

bool TruthTest::can_afford_check(const Route& route, const Claim& claim) const {
  const std::int64_t share = level_of(claim) == Level::gross ? spare_share_for_gross : spare_share;
  const std::int64_t requests = route.check_requests + (claim.surprise.is_usual ? 1 : 0);
  return requests * share <= route.replies &&
         (!ledger_->records_matter() || (route.check_records + claim.records) * share <= route.records);
}

TruthTest::Rulings TruthTest::weigh(Claim claim) {
  Job& job = *claim.job;
  Route& route = routes_[job.lane().route];
  Surprise& surprise = claim.surprise;
  ++route.replies;
  route.records += claim.records;
  route.add({job.began, claim.ticket, claim.receipt.now.steady, surprise.proves});
  const bool is_blank = surprise.level == Level::blank;
  route.blanks_in_a_row += is_blank ? 1 : 0;
  if (is_blank && route.held.empty() && route.expects_a_blank()) {
    surprise.level = Level::slight;
    surprise.is_usual = true;
  }
  // Any of its several requests may have met a spell, or a change of handles, that the others missed.
  if (job.is_midway && surprise.level != Level::none && job.question.is<LookUp>()) surprise.level = Level::gross;

  Rulings rulings;
  const bool is_worth_holding = can_afford_check(route, claim) && (!surprise.is_usual || route.held.empty());
  // A second spell may have begun just now, so anything worse needs another witness.
  const bool is_settled = is_repeated(claim) && surprise.level == Level::slight;
  if (surprise.level != Level::none && (route.failed_strength > 0 || job.began.ticket < route.true_from)) {
    drop(claim, rulings);
  } else if (surprise.level == Level::none || is_settled || job.doubted.times > most_doubts ||
             (surprise.level == Level::slight && job.doubted.times == 0 && !is_worth_holding)) {
    if (job.doubted.times > 0 && !is_repeated(claim)) route.check_requests = route.check_records = 0;
    route.believed_blanks += is_blank ? 1 : 0;
    rulings.believed.push_back(std::move(claim));
  } else {
    route.held.push_back(std::move(claim));
  }
  release(route, rulings);
  return rulings;
}

// All go together, since the canary that one of them needs may yet fail.
void TruthTest::release(Route& route, Rulings& rulings) const {
  const auto is_witnessed = [&](const Claim& claim) { return route.witness_after(claim) != nullptr; };
  if (route.held.empty() || !std::ranges::all_of(route.held, is_witnessed)) return;
  // A run is asked for again as a whole, but one slight lack stands for the others.
  const Route before{.replies = route.replies,
                     .records = route.records,
                     .check_requests = route.check_requests,
                     .check_records = route.check_records};
  for (Claim& claim : route.held) {
    const bool is_due = (level_of(claim) == Level::gross && claim.job->is_midway) ||
                        (level_of(claim) != Level::slight && !route.is_closely_witnessed(claim));
    if (!is_repeated(claim) && (is_due || can_afford_check(level_of(claim) == Level::slight ? route : before, claim))) {
      ++route.check_requests;
      route.check_records += claim.records;
      send_back(claim, rulings, true);
    } else {
      route.believed_blanks += level_of(claim) == Level::blank ? 1 : 0;
      rulings.believed.push_back(std::move(claim));
    }
  }
  route.held.clear();
}

TruthTest::Rulings TruthTest::canary_passed(const Job& canary, Ticket ticket, const Receipt& receipt,
                                            std::int64_t records, Ticket next) {
  Route& route = routes_[canary.lane().route];
  route.add({canary.began, ticket, receipt.now.steady, canary.strength});
  Rulings rulings;
  release(route, rulings);
  if (route.failed_strength == 0) {
    ++route.check_requests;
    route.check_records += records;
  } else if (canary.strength >= route.failed_strength) {
    route.failed_strength = 0;
    route.true_from = next;
  }
  return rulings;
}

TruthTest::Rulings TruthTest::canary_failed(const Job& canary) {
  Route& route = routes_[canary.lane().route];
  route.failed_strength = std::max({route.failed_strength, canary.strength, std::int64_t{1}});
  route.witnesses.clear();
  Rulings rulings;
  for (Claim& claim : std::exchange(route.held, {})) drop(claim, rulings);
  return rulings;
}

TruthTest::Rulings TruthTest::no_canary(std::string_view name, SteadyTime now) {
  Route& route = routes_[name];
  route.failed_strength = 0;
  Rulings rulings;
  for (Claim& claim : std::exchange(route.held, {})) {
    if (level_of(claim) == Level::gross && claim.job->doubted.times < most_doubts) {
      claim.job->trouble.not_before = now + Duration{250} * (1 << claim.job->doubted.times);
      send_back(claim, rulings, false);
    } else {
      rulings.believed.push_back(std::move(claim));
    }
  }
  return rulings;
}

std::vector<TruthTest::Doubt> TruthTest::doubts() {
  std::vector<Doubt> all;
  for (auto& [name, route] : routes_) {
    std::erase_if(route.held, [](const Claim& claim) { return claim.job->is_moot(); });
    if (route.held.empty() && route.failed_strength == 0) continue;
    Doubt& doubt = all.emplace_back(Doubt{name, route.failed_strength});
    for (const Claim& claim : route.held) {
      doubt.strength = std::max(doubt.strength, claim.surprise.needs);
      doubt.held = claim.job.get();
    }
  }
  return all;
}

bool TruthTest::holds_any() const {
  return std::ranges::any_of(routes_, [](const auto& route) { return !route.second.held.empty(); });
}

bool TruthTest::is_closed(std::string_view route) const {
  const auto found = routes_.find(route);
  return found != routes_.end() && (found->second.failed_strength > 0 || found->second.held.size() >= run_for_a_canary);
}

}  // namespace saunter
