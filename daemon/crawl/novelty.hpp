#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sampling/graph/graph_view.hpp"

namespace saunter {

// Steps through the cache are free, so no budget but that of steps would end a walk that finds nothing new.
class NoveltyWatch {
 public:
  // For every visit of the crawl, those of earlier runs too.
  void note(AccountKey visited);
  // Returns why the crawl should end, if it should. `cached` must fetch nothing.
  std::optional<std::string> after_round(std::size_t walkers, std::span<const AccountKey> starts, GraphView& cached);
  // The round must then be saved, since a fuller cache would give another verdict if it were taken again.
  bool has_searched_cache() const { return has_searched_cache_; }

 private:
  std::vector<bool> visited_;
  std::size_t accounts_visited_ = 0;
  std::size_t idle_visits_ = 0;
  bool has_searched_cache_ = false;
};

}  // namespace saunter
