#include "results/report/report.hpp"

#include <fmt/core.h>

#include "results/report/sections.hpp"
#include "storage/sqlite/crawl_lock.hpp"
#include "storage/sqlite/sql.hpp"
#include "storage/walk/stored_walk.hpp"

namespace saunter {
namespace {

std::string progress_sentence(const ReportSource& source, const std::filesystem::path& database) {
  if (!source.status) return "The crawl has not started.";
  const std::string time = iso_text(source.status->updated_at);
  if (source.status->state == CrawlStatus::State::finished) return fmt::format("The crawl finished at {}.", time);
  return fmt::format("The crawl {}: it was {:.0f}% done at {}.",
                     CrawlLock::is_held(database) ? "is running" : "is unfinished", 100 * source.status->share_done,
                     time);
}

Spending total_spending(const SQLite::Database& db) {
  Spending total;
  Sql{db, "SELECT queries, cache_hits, requests, records, micros FROM spending"}.each_row(
      [&](const Sql& row) { total += {row.whole(0), row.whole(1), row.whole(2), row.whole(3), Money{row.whole(4)}}; });
  return total;
}

Document report_document(const std::filesystem::path& database, bool with_figures) {
  const ReportSource source{database, with_figures};
  const CrawlRecord& record = source.crawl.record;
  Document document{.title = fmt::format("{}: a sample of {}{}", database.stem().string(), record.api,
                                         record.simulated ? " (simulated)" : "")};
  document.blocks.emplace_back(
      Paragraph{record.population + " " + progress_sentence(source, database), Paragraph::Style::note});
  for (const auto add :
       {add_findings, add_walk, add_spending, add_left_out, add_subgraph, add_attributes, add_methods}) {
    add(source, document.blocks);
  }
  return document;
}

}  // namespace

ReportSource::ReportSource(const std::filesystem::path& database, bool figures)
    : crawl(database),
      with_figures(figures),
      status(read_crawl_status(crawl.db)),
      weighing(read_weighing(crawl.db).value_or(Weighing{})),
      estimates(read_estimates(crawl.db)),
      trace(read_trace(crawl.db, plan().walkers)),
      graph(open_stored_graph(crawl.db, plan().max_degree)),
      spent(total_spending(crawl.db)) {}

std::string html_report(const std::filesystem::path& database) { return html_page(report_document(database, true)); }

std::string text_report(const std::filesystem::path& database) { return plain_text(report_document(database, false)); }

}  // namespace saunter
