#pragma once

#include <span>
#include <vector>

#include "daemon/fetch/network_setup.hpp"
#include "storage/erasure/identify.hpp"

namespace saunter {

// One for each entry that this network can read. The others are added to `faults`.
std::vector<Person> people_named(std::span<const NamedAccount> entries, const Adapter& adapter, Faults& faults);

// The seeds that this network can read, without repeats. The others are logged; if there are no more, that is a
// UsageError.
std::vector<Seed> seeds_named(std::span<const NamedAccount> entries, const Adapter& adapter);
// Throws UsageError if the account that a seed's id led to has another handle than the seed's row gives.
void check_seed_row(const Seed& seed, const std::string& found_handle);

// Keeps out every name of every entry. Throws UsageError, which names all that this network cannot read.
void add_exclusions(const Config& config, NetworkSetup& setup);
// Throws UsageError, which names every such entry, if an exclusion could miss its person or erase another.
void check_exclusions(const SQLite::Database& db, std::span<const NamedAccount> excluded, const Adapter& adapter);

}  // namespace saunter
