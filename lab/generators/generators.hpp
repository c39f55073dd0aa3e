#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sampling/graph/graph.hpp"

namespace saunter {

// `name` is GENERATOR:ACCOUNTS, perhaps followed by ,KEY=VALUE pairs: "ba:10000,m=3", "social:500000,degree=20,seed=2".
// The generators are ba, powerlaw, barbell, social, bluesky and star. Empty if the name is none of theirs; throws
// UsageError if it is, and the rest is wrong.
std::optional<Graph> generate_graph(std::string_view name, bool mutual);

}  // namespace saunter
