#include "daemon/fetch/named_people.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/ascii.hpp"
#include "config/files/text_file.hpp"
#include "daemon/io/log.hpp"

namespace saunter {
namespace {

AccountName name_on_network(const Adapter& adapter, const std::string& text, NamedAccount::Column column) {
  const auto kind = column == NamedAccount::Column::id       ? Reference::Kind::id
                    : column == NamedAccount::Column::handle ? Reference::Kind::handle
                                                             : Reference::Kind::unknown;
  Reference reference = adapter.parse_reference({kind, text});
  return {reference.kind == Reference::Kind::handle, std::move(reference.text)};
}

}  // namespace

std::vector<Person> people_named(std::span<const NamedAccount> entries, const Adapter& adapter, Faults& faults) {
  std::vector<Person> people;
  for (const NamedAccount& entry : entries) {
    try {
      people.push_back({{name_on_network(adapter, entry.text, entry.column)},
                        entry.origin,
                        entry.may_be_serial,
                        entry.may_be_rounded});
    } catch (const UsageError& error) {
      faults.add(fmt::format("{}: {}", entry.origin, error.what()));
      continue;
    }
    // A further column can hold anything, such as a home page.
    for (const NamedAccount::Name& other : entry.other_names) {
      Faults{}.attempt([&] { people.back().names.push_back(name_on_network(adapter, other.text, other.column)); });
    }
  }
  return people;
}

std::vector<Seed> seeds_named(std::span<const NamedAccount> entries, const Adapter& adapter) {
  std::vector<Seed> seeds;
  std::set<std::pair<bool, std::string>> seen;
  Faults faults;
  for (const NamedAccount& entry : entries) {
    for (const Person& person : people_named({&entry, 1}, adapter, faults)) {
      const auto& [by_handle, text] = person.names.front();
      if (!seen.emplace(by_handle, text).second) continue;
      seeds.push_back({{by_handle ? Reference::Kind::handle : Reference::Kind::id, text},
                       fmt::format("{}: seed {}", entry.origin, shown(entry.text))});
      const auto handle = std::ranges::find(person.names, true, &AccountName::by_handle);
      if (person.may_be_serial && handle != person.names.end()) seeds.back().handle_in_row = handle->text;
    }
  }
  if (seeds.empty()) faults.refuse();
  if (!faults.empty()) log_warning("these seeds are left out:\n" + faults.text());
  return seeds;
}

void check_seed_row(const Seed& seed, const std::string& found_handle) {
  if (seed.handle_in_row.empty() || found_handle.empty() || ascii_lower(found_handle) == seed.handle_in_row) return;
  throw UsageError(fmt::format(
      "{} is the id of {}, but its row names {}; put the heading account_id above these numbers if they are the "
      "accounts' ids, and otherwise remove them",
      seed.shown, shown(found_handle), shown(seed.handle_in_row)));
}

void add_exclusions(const Config& config, NetworkSetup& setup) {
  if (config.excluded.empty() && config.origins.contains("walk.exclude_file")) {
    log_warning(config.origin("walk.exclude_file") + ": that file lists no accounts, so nobody is excluded");
  }
  Faults faults;
  for (const Person& person : people_named(config.excluded, *setup.adapter, faults)) {
    for (const auto& [by_handle, text] : person.names) {
      if (by_handle) setup.excluded_handles.insert(text);
      if (!by_handle) setup.excluded_ids.push_back(text);
    }
  }
  faults.refuse();
}

void check_exclusions(const SQLite::Database& db, std::span<const NamedAccount> excluded, const Adapter& adapter) {
  Faults faults;
  std::vector<Person> people = people_named(excluded, adapter, faults);
  std::erase_if(people,
                [](const Person& one) { return one.names.size() == 1 && !one.may_be_serial && !one.may_be_rounded; });
  if (!people.empty()) {
    const Identified found = identify(db, people);
    for (const Faults* more : {&found.doubts, &found.unchecked}) {
      if (!more->empty()) faults.add(more->text());
    }
  }
  faults.refuse();
}

}  // namespace saunter
