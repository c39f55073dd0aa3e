#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "sampling/graph/costs.hpp"
#include "sampling/walks/plan.hpp"

namespace saunter {

// An account as the user wrote it: an id, a handle or a link.
struct NamedAccount {
  enum class Column : std::uint8_t { unknown, id, handle };  // what a file's heading calls it

  struct Name {
    std::string text;
    Column column = Column::unknown;
  };

  std::string text;
  Column column = Column::unknown;
  std::string origin;             // "seeds.csv:4"
  std::vector<Name> other_names;  // in the same row
  bool may_be_serial = false;     // a short number that could count the table's rows or tickets instead
  bool may_be_rounded = false;    // an id that ends as those do which a spreadsheet has rounded
};

struct NetworkConfig {
  std::string api;
  std::string url;
  std::string relay_url;
  std::string directory_url;
  std::string token;  // from the systemd credential "token", token_file or SAUNTER_TOKEN; empty if there is none
  std::string login;
  std::string contact;
  std::vector<std::string> fields;
  std::filesystem::path ca_file;
  std::optional<Money> price_per_record;
  std::optional<double> requests_per_second;  // a ceiling of our own; it replaces a pace that the adapter assumes
  std::optional<std::uint32_t> max_parallel;
  Duration timeout = std::chrono::seconds{30};
};

struct MockConfig {
  std::string graph;  // for `load_graph`; a path has been made absolute
  bool mutual = false;
  std::map<std::string, std::string, std::less<>> options;  // every other key, for the simulated network to check
};

struct Config {
  std::filesystem::path database;
  NetworkConfig network;
  WalkSettings walk;
  std::optional<std::uint64_t> random_seed;
  std::vector<NamedAccount> seeds;                                 // walk.seeds or walk.seeds_file
  std::vector<NamedAccount> excluded;                              // walk.exclude and walk.exclude_file
  std::vector<std::pair<std::uint64_t, std::uint64_t>> id_ranges;  // first and last
  Budget budget;
  std::optional<MockConfig> mock;
  std::string listen;  // monitor.listen, as HOST:PORT; empty for no listener

  // Where a key such as "network.api" was set, for messages: "crawl.toml:4", "--set network.api", or just the file.
  std::string origin(const std::string& key) const;

  std::filesystem::path file;
  std::map<std::string, std::string> origins;
};

// Reads the config, the overrides (KEY=VALUE) and the files that they name. Throws UsageError with file, line and the
// likely fix. What only an adapter can know (the API's name, its fields, its ids) is left for the caller to check.
Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides);

// The same, with every file read through `read`, which takes a path and a limit in bytes.
using FileReader = std::function<std::string(const std::filesystem::path&, std::size_t)>;
Config load_config(const std::filesystem::path& file, std::span<const std::string> overrides, const FileReader& read);

}  // namespace saunter
