#include "storage/erasure/identify.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "storage/erasure/erasure.hpp"
#include "storage/sqlite/sql.hpp"

namespace saunter {
namespace {

constexpr std::string_view if_not_serial =
    "put the heading account_id above these numbers if they are the accounts' ids, and otherwise remove them";

// What the database knows of the names in a request.
class NameBook {
 public:
  NameBook(const SQLite::Database& db, std::span<const Person> people) : anonymous_(db) {
    for (const Person& person : people) {
      for (const AccountName& name : person.names) {
        if (name.by_handle) holders_[name.text];
        if (!name.by_handle) by_id_[name.text].is_anonymous = anonymous_.contains(name.text);
      }
    }
    Sql{db, "SELECT key, id, lower(handle), handle FROM account WHERE +id IS NOT NULL"}.each_row([&](const Sql& row) {
      const auto handle = holders_.find(row.text(2));
      if (handle != holders_.end()) handle->second.emplace(row.text(1));
      if (handle == holders_.end() && !by_id_.contains(row.text(1))) return;
      by_id_[std::string{row.text(1)}] = {row.whole<AccountKey>(0), std::string{row.text(3)}};
    });
  }

  const Whereabouts& at(const std::string& id) const { return by_id_.at(id); }
  // A handle can have had several holders, or none.
  std::set<std::string> ids_of(const AccountName& name) const {
    return name.by_handle ? holders_.at(name.text) : std::set{name.text};
  }
  std::string shown(const std::string& id) const {
    return at(id).handle.empty() ? "account " + id : fmt::format("account {} ({:?})", id, "@" + at(id).handle);
  }

 private:
  AnonymousIds anonymous_;
  std::map<std::string, Whereabouts, std::less<>> by_id_;
  std::map<std::string, std::set<std::string>, std::less<>> holders_;
};

struct Agreement {
  std::set<std::string> named;   // by any of the names
  std::set<std::string> agreed;  // by all that name somebody
  int voices = 0;
};

Agreement agreement_of(std::span<const AccountName> names, const NameBook& book) {
  Agreement agreement;
  for (const AccountName& name : names) {
    const std::set<std::string> ids = book.ids_of(name);
    if (ids.empty()) continue;
    if (agreement.voices++ == 0) agreement.agreed = ids;
    std::erase_if(agreement.agreed, [&](const std::string& id) { return !ids.contains(id); });
    agreement.named.insert(ids.begin(), ids.end());
  }
  return agreement;
}

std::string disagreement_text(const Person& person, const Agreement& agreement, const NameBook& book) {
  std::vector<std::string> accounts;
  std::ranges::transform(agreement.named, std::back_inserter(accounts), [&](auto& id) { return book.shown(id); });
  if (!agreement.agreed.empty()) {
    return fmt::format("{}: {} have had that handle; give the id instead", person.origin, fmt::join(accounts, " and "));
  }
  return fmt::format("{}: the columns name different people, {}; remove the column that is not about the account",
                     person.origin, fmt::join(accounts, " and "));
}

}  // namespace

Identified identify(const SQLite::Database& db, std::span<const Person> people) {
  const NameBook book{db, people};
  Identified found;
  std::vector<const Person*> serial;
  // Whether some row shows that the short numbers are ids; whether some was taken for one before.
  bool serials_are_ids = false, serials_were_used = false;
  for (const Person& person : people) {
    const std::string& first = person.names.front().text;
    const bool is_rounded =
        person.may_be_rounded && !person.names.front().by_handle && !book.at(first).key && !book.at(first).is_anonymous;
    const Agreement agreement = agreement_of(std::span{person.names}.subspan(is_rounded ? 1 : 0), book);
    const bool is_serial = person.may_be_serial && !person.names.front().by_handle;
    if (is_rounded && person.names.size() == 1) {
      found.unchecked.add(fmt::format(
          "{}: {} ends in zeros, as an id does that a spreadsheet has rounded; take it from its source again, or put ' "
          "before it if it is exact",
          person.origin, first));
    } else if (agreement.voices == 0) {
      found.unknown.add(
          fmt::format("{}: no stored account has the handle {}; give the id, or put the handle in walk.exclude",
                      person.origin, person.names[is_rounded ? 1 : 0].text));
    } else if (agreement.agreed.size() != 1) {
      found.doubts.add(disagreement_text(person, agreement, book));
    } else if (is_serial && agreement.voices == 1 && !book.at(first).is_anonymous) {
      serial.push_back(&person);
    } else {
      found.by_id[*agreement.agreed.begin()] = book.at(*agreement.agreed.begin());
      serials_are_ids |= is_serial && agreement.voices > 1;
      serials_were_used |= is_serial;
    }
  }
  for (const Person* person : serial) {
    const std::string& id = person->names.front().text;
    if (book.at(id).key && !serials_are_ids) {
      found.doubts.add(fmt::format("{}: {} could be the number of the request, or {}; {}", person->origin, id,
                                   book.shown(id), if_not_serial));
    } else if (person->names.size() > 1 && !serials_were_used) {
      found.unchecked.add(fmt::format("{}: nothing shows that {} is the id of {}; {}", person->origin, id,
                                      person->names[1].text, if_not_serial));
    } else {
      found.by_id[id] = book.at(id);
    }
  }
  return found;
}

}  // namespace saunter
