#include "config/files/node_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "base/ascii.hpp"
#include "base/units.hpp"
#include "config/files/table_file.hpp"

namespace saunter {
namespace {

constexpr std::size_t node_column_limit = 64;

std::optional<std::int32_t> attribute_value(std::string_view cell) {
  const bool negative = cell.starts_with('-');
  const auto size = parse_whole(without_zero_fraction(cell.substr(negative ? 1 : 0)));
  if (size && *size <= std::numeric_limits<std::int32_t>::max()) {
    return static_cast<std::int32_t>(*size) * (negative ? -1 : 1);
  }
  const std::string word = ascii_lower(cell);
  if (word == "true" || word == "yes") return 1;
  if (word == "false" || word == "no") return 0;
  return std::nullopt;
}

std::optional<AccountState> node_state(std::string_view cell) {
  using enum AccountState;
  const std::string word = heading_name(cell);
  if (cell.empty()) return ok;
  if (word == "protected") return hidden_lists;
  if (word == "deleted") return missing;
  for (const AccountState state : {ok, hidden_lists, suspended, deactivated, missing, opted_out}) {
    if (word == name_of(state)) return state;
  }
  return std::nullopt;
}

}  // namespace

NodeTable::NodeTable(std::string name, std::string_view text) : name_(std::move(name)) {
  TableFile table{name_, text, [](std::string_view heading) { return heading == "id" || heading == "account_id"; }};
  const auto id_column = table.column({"id", "account_id"});
  if (!id_column) table.fail(1, "needs a row of headings, of which one is id");
  if (table.headings().size() > node_column_limit) {
    table.fail(table.heading_line(), fmt::format("has more than the limit of {} columns", node_column_limit));
  }
  std::vector<std::size_t> indexes;
  for (std::size_t index = 0; index < table.headings().size(); ++index) {
    if (index == *id_column || table.headings()[index].empty()) continue;
    indexes.push_back(index);
    columns_.push_back({table.headings()[index], {}});
  }
  table.each_row([&](const TableRow& row) {
    ids_.push_back(table.node_id(*id_column));
    lines_.push_back(row.line);
    for (std::size_t i = 0; i < indexes.size(); ++i) columns_[i].cells.push_back(row.cells[indexes[i]]);
  });
}

void NodeTable::describe(Graph& graph) && {
  const auto keys = keys_in(graph);
  for (const Column& column : columns_) {
    if (column.name == "state") {
      set_states(column, keys, graph);
    } else {
      set_values(column, keys, graph);
    }
  }
  faults_.refuse();
}

std::vector<AccountKey> NodeTable::keys_in(const Graph& graph) {
  std::vector<AccountKey> keys;
  std::vector<bool> seen(graph.size());
  for (const std::uint64_t id : ids_) {
    const AccountKey key = *graph.find(id);
    if (seen[index_of(key)]) {
      add_fault(keys.size(), fmt::format("account {} has a row already; remove one of the two", id));
    }
    seen[index_of(key)] = true;
    keys.push_back(key);
  }
  return keys;
}

void NodeTable::set_states(const Column& column, std::span<const AccountKey> keys, Graph& graph) {
  const auto cells = column.cells.cells();
  graph.states.assign(graph.size(), AccountState::ok);
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (const auto state = node_state(cells[row])) {
      graph.states[index_of(keys[row])] = *state;
    } else {
      add_fault(row, fmt::format("state must be ok, private, suspended, deactivated, missing or opted_out, found {}",
                                 shown(cells[row])));
    }
  }
}

// A column that is mostly whole numbers is an attribute, in which anything else is a mistake.
void NodeTable::set_values(const Column& column, std::span<const AccountKey> keys, Graph& graph) {
  const auto cells = column.cells.cells();
  std::vector<std::int32_t> values(graph.size());
  std::vector<std::size_t> others;
  std::size_t numbers = 0;
  for (std::size_t row = 0; row < keys.size(); ++row) {
    if (cells[row].empty()) continue;
    const auto value = attribute_value(cells[row]);
    if (value) ++numbers;
    if (!value) others.push_back(row);
    values[index_of(keys[row])] = value.value_or(0);
  }
  if (numbers > others.size() || column.name == "label") {
    for (const std::size_t row : others) {
      add_fault(row, fmt::format("{} must be a whole number, true or false, found {}", column.name, shown(cells[row])));
    }
    graph.attributes[column.name] = std::move(values);
    return;
  }
  auto& texts = graph.texts[column.name];
  texts.resize(graph.size());
  for (std::size_t row = 0; row < keys.size(); ++row) texts[index_of(keys[row])] = cells[row];
}

void NodeTable::add_fault(std::size_t row, std::string_view cause) {
  faults_.add(fmt::format("{}:{}: {}", name_, lines_[row], cause));
  if (faults_.is_full()) faults_.refuse();
}

}  // namespace saunter
