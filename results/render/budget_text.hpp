#pragma once

#include <string>
#include <string_view>

#include "sampling/graph/costs.hpp"

namespace saunter {

// Each limit that is set, such as "2,000 requests", with `separator` between them.
std::string budget_text(const Budget& budget, std::string_view separator);

}  // namespace saunter
