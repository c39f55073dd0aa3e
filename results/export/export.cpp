#include "results/export/export.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "results/export/graphml.hpp"
#include "results/render/document.hpp"
#include "storage/erasure/id_hasher.hpp"
#include "storage/findings/findings.hpp"
#include "storage/schema/views.hpp"

namespace saunter {
namespace {

constexpr std::array<std::string_view, 10> csv_tables{"sample",    "visits",       "subgraph_nodes", "subgraph_edges",
                                                      "estimates", "labels",       "accounts",       "edges",
                                                      "costs",     "follower_ccdf"};
constexpr std::array<std::string_view, 3> graphml_tables{"subgraph", "sample", "visits"};

void check_table_name(const std::string& table, std::span<const std::string_view> choices) {
  if (std::ranges::count(choices, table) > 0) return;
  throw UsageError(
      fmt::format("in this format --table takes one of {}, found \"{}\"", fmt::join(choices, ", "), printable(table)));
}

class Exporter {
 public:
  Exporter(const std::filesystem::path& database, const ExportRequest& request)
      : database_(database), request_(request), crawl_(database) {
    if (request.pseudonyms) secret_ = request.pseudonym_secret.value_or(IdHasher::secret_of(crawl_.db));
  }

  std::vector<std::string> run() {
    if (request_.format == ExportRequest::Format::graphml) {
      write_graph(request_.table.value_or("subgraph"));
    } else if (request_.table || request_.out == "-" || request_.out.extension() == ".csv") {
      write_csv(request_.table.value_or("sample"), request_.out);
    } else {
      write_csv_folder();
    }
    if (formulas_defused_ > 0) {
      lines_.push_back(
          fmt::format("{} texts that a spreadsheet would run as formulas begin with an added apostrophe; "
                      "--verbatim leaves them as they are.",
                      count_text(formulas_defused_)));
    }
    return lines_;
  }

 private:
  ExportRows rows_of(const std::string& table) {
    // The shares of a field's values spell those values out.
    if (table == "estimates" && secret_)
      return {crawl_, "(SELECT * FROM estimates WHERE statistic NOT LIKE '%=%')", secret_};
    if (table == "subgraph_nodes") {
      lines_.emplace_back("The subgraph's raw averages favour hubs: take estimates from the weighted sample.");
    } else if (table == "sample") {
      const auto weighing = read_weighing(crawl_.db);
      lines_.push_back(weighing ? age_of_weights(crawl_.db, *weighing)
                                : "The sample is empty until the walk is weighed, which `saunter refresh` does.");
    }
    return {crawl_, table, secret_};
  }

  void write_csv(const std::string& table, const std::filesystem::path& file) {
    check_table_name(table, csv_tables);
    OutputFile out{file, database_};
    ExportRows rows = rows_of(table);
    CsvWriter csv{out.text(), request_.verbatim};
    csv.write_headings(rows.names());
    std::int64_t count = 0;
    for (; rows.next(); ++count) {
      csv.write_row(rows.cells());
      out.spill();
    }
    out.finish();
    formulas_defused_ += csv.formulas_defused();
    lines_.push_back(fmt::format("{}: {} rows of {}", file.string(), count_text(count), table));
  }

  void write_csv_folder() {
    refuse_own_files_as_output(request_.out, database_);
    std::error_code error;
    std::filesystem::create_directories(request_.out, error);
    if (error) {
      throw UsageError(fmt::format("cannot make the folder {}: {}", request_.out.string(), error.message()));
    }
    std::vector<std::string> tables{"sample", "visits", "subgraph_nodes", "subgraph_edges", "estimates"};
    if (!label_names(crawl_.db).empty()) tables.emplace_back("labels");
    // A refusal must not leave a folder that is half new.
    for (const std::string& table : tables) {
      std::string headings;
      CsvWriter{headings, true}.write_headings(ExportRows{crawl_, table, secret_}.names());
      refuse_own_files_as_output(request_.out / file_name_of(table), database_);
      refuse_to_overwrite(request_.out / file_name_of(table), headings);
    }
    for (const std::string& table : tables) write_csv(table, request_.out / file_name_of(table));
  }

  // "labels.csv" is what a user is likely to have called the sheet that they filled in.
  static std::string file_name_of(const std::string& table) {
    return table == "labels" ? "labelled_sample.csv" : table + ".csv";
  }

  void write_graph(const std::string& table) {
    check_table_name(table, graphml_tables);
    const std::filesystem::path file =
        std::filesystem::is_directory(request_.out) ? request_.out / (table + ".graphml") : request_.out;
    OutputFile out{file, database_};
    const std::int64_t count = write_graphml(table, [&](const std::string& name) { return rows_of(name); }, out);
    out.finish();
    lines_.push_back(fmt::format("{}: {} nodes and edges of the {}", file.string(), count_text(count), table));
  }

  const std::filesystem::path& database_;
  const ExportRequest& request_;
  CrawlReader crawl_;
  std::optional<std::string> secret_;  // of the pseudonyms
  std::int64_t formulas_defused_ = 0;
  std::vector<std::string> lines_;
};

}  // namespace

std::vector<std::string> export_crawl(const std::filesystem::path& database, const ExportRequest& request) {
  return Exporter{database, request}.run();
}

}  // namespace saunter
