#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sampling/graph/graph_view.hpp"

namespace saunter {

// The one or two slots that lead to a neighbour.
struct Tie {
  AccountKey account;
  std::uint32_t degree;  // as stated, but at least 1
  std::uint8_t slots;
  bool open;  // not known to be a dead end
  bool counted;
};

// An account's list, with the profile of each entry.
struct Neighbourhood {
  AccountKey account = no_account;
  std::uint32_t degree = 1;
  bool counted = false;
  std::vector<Tie> ties;              // by degree, then in the server's order; none at a dead end
  std::vector<std::uint32_t> by_key;  // indexes in `ties`, only for `find`

  bool is_dead_end() const { return ties.empty(); }
  std::optional<std::size_t> find(AccountKey neighbour) const;
};

// Empty while the graph answers "not yet".
std::optional<Neighbourhood> read_neighbourhood(GraphView& graph, AccountKey account);

}  // namespace saunter
