#pragma once

#include "adapters/reading.hpp"
#include "daemon/fetch/job.hpp"

namespace saunter {

// How many entries to ask for where asking for more than there are ties up budget or quota.
std::int64_t fitted_page_size(const Paging& paging);

// Whether this page would end the list so far below its count, and with nothing, that it looks like throttling.
bool is_suspiciously_empty(const Paging& paging, const Answer& page);

// Takes a page into account, and sets the list's outcome if it is the last.
void turn_page(Paging& paging, const Answer& page);

}  // namespace saunter
