#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string_view>

#include "sampling/walks/walk.hpp"

namespace saunter {

struct Citation {
  std::string_view in_text;
  std::string_view reference;
};

// All that the rest of the program knows of a walk.
struct WalkDescriptor {
  enum class Weighting : std::uint8_t { equal, inverse_degree, tours, survey };
  // How a Metropolis walker picks the one neighbour that it looks up. Cost reduction applies to `by_degree`.
  enum class Proposal : std::uint8_t { none, uniform, by_degree };

  std::string_view name;
  std::unique_ptr<Walk> (*make)(const WalkSetup& setup) = nullptr;
  Weighting weighting = Weighting::equal;
  Proposal proposal = Proposal::none;
  bool follows_ties = true;  // and so needs starts, and reads lists
  bool has_burn_in = true;
  bool has_dummy_edges = false;
  std::array<std::string_view, 3> keys;  // those of [walk] that are its own
  std::string_view bias;                 // why no budget makes its estimates right; empty if one does
  std::string_view description;          // for a paper; {} stands for the citation
  Citation citation;

  bool has_key(std::string_view key) const { return std::ranges::count(keys, key) > 0; }
};

// That of `automatic` has only its name.
const WalkDescriptor& descriptor_of(Method method);
inline std::string_view name_of(Method method) { return descriptor_of(method).name; }
// Both in the order of `Method`.
std::span<const WalkDescriptor> all_descriptors();
std::span<const std::string_view> method_names();

inline bool is_survey(Method method) { return descriptor_of(method).weighting == WalkDescriptor::Weighting::survey; }

inline bool walks_tours(const Plan& plan) {
  return descriptor_of(plan.method).weighting == WalkDescriptor::Weighting::tours;
}

inline bool reads_register(const Plan& plan) { return is_survey(plan.method) || plan.draws_from_register; }

inline bool reduces_costs(Method method, const Tuning& tuning) {
  return descriptor_of(method).proposal == WalkDescriptor::Proposal::by_degree && tuning.cost_reduction;
}

}  // namespace saunter
