#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace saunter {

struct ExportRequest {
  enum class Format : std::uint8_t { csv, graphml };

  Format format = Format::csv;
  // CSV without a table: a folder for the usual ones, or, where the name ends in .csv, a file for the sample.
  std::filesystem::path out;
  std::optional<std::string> table;
  bool pseudonyms = false;
  std::optional<std::string> pseudonym_secret;  // default: one that the database holds
  bool verbatim = false;
};

// Returns lines that tell the user what was written.
std::vector<std::string> export_crawl(const std::filesystem::path& database, const ExportRequest& request);

}  // namespace saunter
