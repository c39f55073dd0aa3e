#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "adapters/adapter.hpp"

namespace saunter {

// What has to be fetched before the crawl can go on. Nothing is named twice.
struct Needs {
  std::vector<AccountKey> profiles;
  std::vector<AccountKey> lists;
  std::vector<std::pair<AccountKey, Direction>> first_pages;
  std::vector<std::pair<std::uint64_t, Reference>> seeds;  // each with its place
  std::vector<std::uint64_t> positions;
  bool extent = false;
  bool canaries = false;  // one request to each endpoint, for something that is cached already
};

}  // namespace saunter
