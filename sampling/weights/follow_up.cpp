#include "sampling/weights/follow_up.hpp"

#include <algorithm>
#include <cmath>

#include "base/invariant.hpp"
#include "base/random.hpp"

namespace saunter {
namespace {

// The walkers use the low streams.
constexpr std::uint64_t stream_of_draws = 0x6472'6177'0000'0000;

}  // namespace

void PrioritySampler::offer(AccountKey account, double weight) {
  // Each account has its own fixed u, so a larger draw holds a smaller one.
  const double priority = std::abs(weight) / (1 - Rng{seed_, stream_of_draws, index_of(account)}.unit());
  if (priority <= threshold_) return;
  highest_.push({priority, std::abs(weight), account});
  if (highest_.size() <= count_) return;
  threshold_ = highest_.top().priority;
  highest_.pop();
}

std::vector<DrawnAccount> PrioritySampler::draw() && {
  std::vector<DrawnAccount> drawn;
  for (; !highest_.empty(); highest_.pop()) {
    const Candidate& next = highest_.top();
    invariant(next.priority >= threshold_, "no account that was passed over outranks a drawn one");
    drawn.push_back({next.account, next.size < threshold_ ? next.size / threshold_ : 1});
  }
  Rng rng{seed_, stream_of_draws, UINT64_MAX};
  for (std::size_t left = drawn.size(); left > 1; --left) std::swap(drawn[left - 1], drawn[rng.below(left)]);
  return drawn;
}

// Drawing an account with chance p adds (1 - p) / p times its squared contribution to the variance. The R replicates
// already hold a share h = (R - 1) / R * sum((w_r / w - 1)^2) of that: all for an account that one walker saw, and none
// for one that all saw alike. So the account loses a share sqrt((1 - p) (1 - h)) of its weight in one replicate, chosen
// by its random place, and the other replicates make that up.
void weigh_follow_up(double& weight, std::span<float> replicates, double chance, std::size_t place) {
  const auto count = static_cast<double>(replicates.size());
  double held = 0;
  for (const float replicate : replicates) held += std::pow(replicate / weight - 1, 2) * (count - 1) / count;
  const double left_out = std::sqrt((1 - chance) * std::max(0.0, 1 - held));
  for (std::size_t i = 0; i < replicates.size(); ++i) {
    const double factor = i == place % replicates.size() ? 1 - left_out : 1 + left_out / (count - 1);
    replicates[i] = static_cast<float>(replicates[i] * factor / chance);
  }
  weight /= chance;
}

}  // namespace saunter
