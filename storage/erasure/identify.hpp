#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/faults.hpp"
#include "sampling/graph/account.hpp"
#include "storage/sqlite/database.hpp"

namespace saunter {

struct AccountName {
  bool by_handle = false;
  std::string text;  // an id, or a handle in lower case
};

// Somebody whom a request is about, under each name that one row gives.
struct Person {
  std::vector<AccountName> names;
  std::string origin;  // "requests.csv:4"
  // Of the first name, as in NamedAccount.
  bool may_be_serial = false;
  bool may_be_rounded = false;
};

struct Whereabouts {
  std::optional<AccountKey> key;  // if it is stored by name
  std::string handle;
  bool is_anonymous = false;
};

struct Identified {
  std::map<std::string, Whereabouts> by_id;
  Faults doubts;     // acting on these rows could erase the wrong people
  Faults unchecked;  // ids that are not stored, and may not be what they seem
  Faults unknown;    // handles that are not stored
};

// Finds each person's account in one pass over the database, and holds the names of a row to each other.
Identified identify(const SQLite::Database& db, std::span<const Person> people);

}  // namespace saunter
