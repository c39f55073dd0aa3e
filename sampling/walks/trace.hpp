#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/large_vector.hpp"
#include "sampling/graph/account.hpp"
#include "sampling/graph/graph_view.hpp"
#include "sampling/survey/survey_record.hpp"
#include "sampling/walks/tour_record.hpp"

namespace saunter {

// Databases hold these numbers.
enum class Move : std::uint8_t { start, edge, dummy, jump, stay };

inline constexpr std::array<std::string_view, 5> move_names{"start", "edge", "dummy", "jump", "stay"};

struct Visit {
  AccountKey account = no_account;
  Move move = Move::start;
  AccountKey refused = no_account;  // on a stay: the account that proved a dead end on trying, if weights need it

  friend bool operator==(const Visit&, const Visit&) = default;
};

// A whole walk, round by round. Round 0 holds the starts.
struct Trace {
  std::uint32_t walkers = 1;
  LargeVector<Visit> visits;
  TourRecord tours;  // only of the balanced walk
  SurveyRecord survey;
  std::vector<AccountKey> check_draws;
  DrawTally draws;  // of `uniform`, up to its last round

  std::size_t rounds() const { return visits.size() / walkers; }
  const Visit& at(std::size_t round, std::size_t walker) const { return visits[round * walkers + walker]; }
  std::size_t steps_after(std::size_t count) const;  // as `Walk::steps_after`, for at least one round
  std::size_t rounds_for(std::size_t steps) const;   // the most that take no more steps
  Trace first_rounds(std::size_t count) const;
};

}  // namespace saunter
