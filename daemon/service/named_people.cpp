#include "daemon/service/named_people.hpp"

#include <fmt/core.h>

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
