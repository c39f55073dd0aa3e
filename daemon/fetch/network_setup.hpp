#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "adapters/adapter.hpp"
#include "config/settings/config.hpp"

namespace saunter {

struct Seed {
  Reference reference;
  std::string shown;          // as the user wrote it, with its file and line
  std::string handle_in_row;  // beside an id that could be a serial number instead
};

// A config as its network's adapter understands it.
struct NetworkSetup {
  std::unique_ptr<Adapter> adapter;
  CostModel costs;
  std::vector<Seed> seeds;  // without repeats
  std::vector<std::string> excluded_ids;
  std::set<std::string> excluded_handles;
  std::vector<IdRange> id_ranges;
};

// Makes the checks that need an adapter, and touches nothing. Throws UsageError.
NetworkSetup set_up_network(const Config& config);

// Saves a login beside the database, for its owner's eyes only, where the next `set_up_network` finds it.
void save_login(const Config& config, const std::string& session);

bool is_loopback(const std::string& url);

}  // namespace saunter
