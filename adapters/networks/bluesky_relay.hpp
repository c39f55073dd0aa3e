#pragma once

#include <string>

#include "adapters/client/reply.hpp"
#include "adapters/client/url.hpp"

// Uniform draws from a relay's listRepos. Its cursor is a row number, and a page holds the rows above it; position c
// stands for row c + 1, which may be a gap. This is how the relay is built, not what it promises.
namespace saunter {

inline constexpr std::int64_t relay_page_size = 2;  // the smallest page that comes with a cursor

// Both are for the questions Probe and Extent.
Url relay_page_url(const std::string& relay, const Question& question);
Outcome read_relay_page(Reply& reply);

}  // namespace saunter
