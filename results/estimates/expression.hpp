#pragma once

#include <string>

#include "results/estimates/expression_types.hpp"
#include "storage/findings/frames.hpp"

namespace saunter {

// Checks that a user's text is one SQL expression with a value for each account, and finds the frame that has its
// columns. Throws UsageError with the likely fix.
Frame frame_of_expression(const CrawlReader& crawl, const std::string& expression, ExpressionUse use);

// A checked expression, as it can stand among other SQL.
std::string enclosed_expression(const std::string& expression);

}  // namespace saunter
