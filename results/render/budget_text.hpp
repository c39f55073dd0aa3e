#pragma once

#include <string>
#include <string_view>

#include "sampling/graph/costs.hpp"
#include "storage/findings/crawl_facts.hpp"

namespace saunter {

// Each limit that is set, such as "2,000 requests", with `separator` between them.
std::string budget_text(const Budget& budget, std::string_view separator);

// A sentence on which limits to set so that a crawl can go `growth` times as far as it has.
std::string advice_on_budget(const CrawlReader& crawl, double growth);

}  // namespace saunter
