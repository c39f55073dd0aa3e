#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <numeric>
#include <vector>

#include "base/random.hpp"
#include "sampling/graph/graph.hpp"

// The random graph models. Each graph has ids from 1, and all but `bluesky` are connected.
namespace saunter::generators {

struct SocialShape {
  std::size_t accounts = 0;
  double degree = 0;       // the mean of followers + following
  double mixing = 0;       // the share of follows that go to any community, celebrities aside
  double reciprocity = 0;  // the chance that an ordinary account follows back
};

Graph barabasi_albert(std::size_t accounts, std::size_t ties_each, Rng& rng);
// These two are the test graphs of the USDE paper, section V-A.
Graph power_law(std::size_t accounts, double mean_ties, double exponent, Rng& rng);
Graph barbell(std::size_t accounts, double sparse_side_ties, Rng& rng);
Graph star(std::size_t accounts);
Graph social(const SocialShape& shape, bool mutual, Rng& rng);
Graph bluesky(std::size_t accounts, bool mutual, Rng& rng);

inline Graph numbered(std::size_t accounts, std::vector<Follow> follows, bool mutual) {
  std::vector<std::uint64_t> ids(accounts);
  std::iota(ids.begin(), ids.end(), 1);
  return {std::move(ids), std::move(follows), mutual};
}

inline double random_normal(Rng& rng) {
  const double radius = std::sqrt(-2 * std::log(1 - rng.unit()));
  return radius * std::cos(2 * std::numbers::pi * rng.unit());
}

// In [least, most), with a density proportional to x^-exponent.
inline double random_power_law(Rng& rng, double least, double most, double exponent) {
  const double power = 1 - exponent;
  return least * std::pow(1 - rng.unit() * (1 - std::pow(most / least, power)), 1 / power);
}

// Up or down, so that the mean is kept.
inline std::size_t round_at_random(Rng& rng, double value) { return static_cast<std::size_t>(value + rng.unit()); }

}  // namespace saunter::generators
