#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sampling/graph/graph_view.hpp"
#include "sampling/walks/trace.hpp"

namespace saunter {

// Steps through the cache are free, so no budget but that of steps would end a walk that finds nothing new.
class NoveltyWatch {
 public:
  // Returns why the crawl should end, if it should. `cached` must fetch nothing.
  std::optional<std::string> after_round(std::span<const Visit> round, bool fetched, std::span<const AccountKey> starts,
                                         GraphView& cached);

 private:
  std::vector<bool> visited_;
  std::size_t accounts_visited_ = 0;
  std::size_t idle_rounds_ = 0;
};

}  // namespace saunter
