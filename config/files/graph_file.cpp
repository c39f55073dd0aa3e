#include "config/files/graph_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <filesystem>
#include <utility>

#include "base/ascii.hpp"
#include "base/errors.hpp"
#include "config/files/edge_list.hpp"
#include "config/files/node_table.hpp"
#include "config/files/text_file.hpp"

namespace saunter {
namespace {

constexpr std::size_t graph_file_limit = 4096 * mebibyte;

struct NumberedEdges {
  std::vector<std::uint64_t> ids;
  std::vector<Follow> follows;
};

// `keys` maps any id to an AccountKey that is 0 at first.
template <class Keys>
NumberedEdges number_with(Keys keys, std::span<const std::uint64_t> ends, std::span<const std::uint64_t> more_ids) {
  NumberedEdges numbered;
  for (const auto ids : {ends, more_ids}) {
    for (const std::uint64_t id : ids) {
      if (std::exchange(keys[id], no_account) != no_account) numbered.ids.push_back(id);
    }
  }
  std::ranges::sort(numbered.ids);
  for (std::size_t index = 0; index < numbered.ids.size(); ++index) keys[numbered.ids[index]] = key_at(index);
  numbered.follows.reserve(ends.size() / 2);
  for (std::size_t at = 0; at < ends.size(); at += 2) numbered.follows.push_back({keys[ends[at]], keys[ends[at + 1]]});
  return numbered;
}

NumberedEdges number_accounts(std::span<const std::uint64_t> ends, std::span<const std::uint64_t> more_ids) {
  const auto highest = std::max(std::ranges::max(ends), more_ids.empty() ? 0 : std::ranges::max(more_ids));
  if (highest < 2 * (ends.size() + more_ids.size())) {
    return number_with(std::vector<AccountKey>(highest + 1), ends, more_ids);
  }
  return number_with(boost::unordered_flat_map<std::uint64_t, AccountKey>{}, ends, more_ids);
}

GraphText read_graph_text(const std::filesystem::path& file) {
  return {file.string(), read_text_file(file, graph_file_limit)};
}

// The folder's file of that name, in any letter case, packed or not.
std::optional<GraphText> read_from_folder(const std::filesystem::path& folder, const std::string& name) {
  std::optional<std::filesystem::path> found;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator{folder, error}) {
    const std::string entry_name = ascii_lower(entry.path().filename().string());
    if (entry_name != name && entry_name != name + ".gz") continue;
    if (found)
      throw UsageError(fmt::format("both {} and {} exist; remove one", found->string(), entry.path().string()));
    found = entry.path();
  }
  if (error) throw UsageError(fmt::format("{}: cannot be read: {}", folder.string(), error.message()));
  return found ? std::optional{read_graph_text(*found)} : std::nullopt;
}

}  // namespace

Graph parse_graph(GraphText edges, std::optional<GraphText> nodes, bool mutual) {
  EdgeList list = parse_edge_list(edges.name, std::exchange(edges.text, {}));
  if (list.ends.empty()) throw UsageError(fmt::format("{}: holds no edges", edges.name));
  std::optional<NodeTable> table;
  if (nodes) table.emplace(nodes->name, std::exchange(nodes->text, {}));
  if (table) list.accounts.insert(list.accounts.end(), table->ids().begin(), table->ids().end());
  auto numbered = number_accounts(std::exchange(list.ends, {}), std::exchange(list.accounts, {}));
  Graph graph{std::move(numbered.ids), std::move(numbered.follows), mutual || list.undirected};
  if (table) std::move(*table).describe(graph);
  return graph;
}

std::optional<Graph> read_graph(const std::string& name, bool mutual) {
  std::error_code ignored;
  const auto status = std::filesystem::status(name, ignored);
  if (std::filesystem::is_directory(status)) {
    auto edges = read_from_folder(name, "edges.csv");
    if (!edges) throw UsageError(fmt::format("the folder {} has no edges.csv", name));
    return parse_graph(std::move(*edges), read_from_folder(name, "nodes.csv"), mutual);
  }
  if (status.type() == std::filesystem::file_type::not_found) return std::nullopt;
  return parse_graph(read_graph_text(name), {}, mutual);
}

}  // namespace saunter
