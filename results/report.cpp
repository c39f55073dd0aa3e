#include "results/report.hpp"

#include <fmt/core.h>

#include "results/report/sections.hpp"
#include "storage/stored_walk.hpp"

namespace saunter {
namespace {

Document report_document(const std::filesystem::path& database, bool with_figures) {
  const ReportSource source{database, with_figures};
  const CrawlRecord& record = source.crawl.record;
  Document document{.title = fmt::format("{}: a sample of {}{}", database.stem().string(), record.api,
                                         record.simulated ? " (simulated)" : "")};
  add_findings(source, document.blocks);
  return document;
}

}  // namespace

ReportSource::ReportSource(const std::filesystem::path& database, bool figures)
    : crawl(database),
      with_figures(figures),
      status(read_crawl_status(crawl.db)),
      weighing(read_weighing(crawl.db).value_or(Weighing{})),
      estimates(read_estimates(crawl.db)),
      trace(read_trace(crawl.db, plan().walkers)) {}

std::optional<Estimate> ReportSource::estimate(std::string_view statistic) const {
  for (const NamedEstimate& row : estimates) {
    if (row.statistic == statistic) return row.estimate;
  }
  return std::nullopt;
}

std::int64_t ReportSource::count(const std::string& query) const {
  SQLite::Statement row{crawl.db, query};
  return row.executeStep() ? row.getColumn(0).getInt64() : 0;
}

std::string html_report(const std::filesystem::path& database) { return html_page(report_document(database, true)); }

std::string text_report(const std::filesystem::path& database) { return plain_text(report_document(database, false)); }

}  // namespace saunter
