#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "lab/compare/study.hpp"

// Turns the words of a command line into the parts of a study. Everything here throws UsageError.
namespace saunter::comparison {

struct Lineup {
  std::string methods;                // "mhrw,beta-mhrw:beta=1:known_degrees=live"
  std::vector<std::string> settings;  // KEY=VALUE for all of them, with the keys of a config's [walk]
  std::string sweep;                  // "beta=0,0.5,1", or empty
};

void add_contenders(const Lineup& lineup, Study& study);
// Sets the API and its costs, which are its adapter's for a client with a token.
void set_api(const std::string& api, Study& study);
// A path's last part, or a generator as it was given.
std::string short_graph_name(const std::string& graph);

// Refuses early a file that could not be written at the end.
void check_writable(const std::filesystem::path& file, std::string_view opening);

}  // namespace saunter::comparison
