#include "results/labels/drawn_directory.hpp"

#include <fmt/core.h>

#include "base/spoilt_ids.hpp"
#include "storage/findings/label_store.hpp"

namespace saunter {

DrawnDirectory::DrawnDirectory(const SQLite::Database& db) : erased_(db) {
  for (Sql row = drawn_names(db); row.next();) {
    const DrawnAccount account{row.whole<AccountKey>(0), row.whole(3)};
    by_id_.emplace(row.text(1), account);
    if (!row.text(2).empty()) by_handle_.emplace(row.text(2), account);
  }
}

DrawnDirectory::Finding DrawnDirectory::find(std::string_view id, std::string_view handle) const {
  const std::string lower = ascii_lower(handle.substr(handle.starts_with('@') ? 1 : 0));
  std::optional<DrawnAccount> named;
  if (by_handle_.count(lower) == 1) named = by_handle_.find(lower)->second;
  if (const auto found = by_id_.find(id); found != by_id_.end()) {
    if (named.value_or(found->second).key == found->second.key) return {found->second};
    return {.fault =
                "the id and the handle are those of different accounts; was one column sorted without the others?"};
  }
  // A spreadsheet keeps only 15 digits of an id.
  if (named || erased_.contains(id)) return {named};
  if (id.empty() && handle.empty()) return {.fault = "this row has labels, but names no account"};
  return {.fault = fmt::format("\"{}\" is not in this database's draw; {}", (id.empty() ? handle : id).substr(0, 60),
                               is_rewritten_id(id) || looks_rounded(id)
                                   ? "a spreadsheet has rounded the id, so keep the handle column"
                                   : "only accounts from `saunter draw` can be given weights")};
}

}  // namespace saunter
