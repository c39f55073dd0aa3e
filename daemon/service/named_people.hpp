#pragma once

#include <span>
#include <vector>

#include "adapters/adapter.hpp"
#include "config/settings/config.hpp"
#include "storage/erasure/identify.hpp"

namespace saunter {

// One for each entry that this network can read. The others are added to `faults`.
std::vector<Person> people_named(std::span<const NamedAccount> entries, const Adapter& adapter, Faults& faults);

// Throws UsageError, which names every such entry, if an exclusion could miss its person or erase another.
void check_exclusions(const SQLite::Database& db, std::span<const NamedAccount> excluded, const Adapter& adapter);

}  // namespace saunter
