#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace saunter {

// Databases hold these numbers.
enum class Verdict : std::uint8_t { converged, not_converged, approximate };

inline constexpr std::array<std::string_view, 3> verdict_names{"converged", "not converged", "approximate"};
constexpr std::string_view name_of(Verdict verdict) { return verdict_names[static_cast<std::size_t>(verdict)]; }

struct Estimate {
  double value = 0;
  std::optional<double> low;  // the 95% interval, where the crawl can support one
  std::optional<double> high;
  double ess = 0;  // how many independent uniform draws would be as precise
  Verdict verdict = Verdict::not_converged;
};

}  // namespace saunter
