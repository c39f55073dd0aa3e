#include "results/report/report.hpp"

#include <fmt/core.h>

#include "results/report/sections.hpp"
#include "storage/sqlite/crawl_lock.hpp"

namespace saunter {
namespace {

std::string progress_sentence(const ReportSource& source, const std::filesystem::path& database) {
  const auto status = read_crawl_status(source.crawl.db);
  if (!status) return "The crawl has not started.";
  const std::string time = iso_text(status->updated_at);
  if (status->state == CrawlStatus::State::finished) return fmt::format("The crawl finished at {}.", time);
  return fmt::format("The crawl {}: it was {:.0f}% done at {}.",
                     CrawlLock::is_held(database) ? "is running" : "is unfinished", 100 * status->share_done, time);
}

Document report_document(const std::filesystem::path& database, bool with_figures) {
  const ReportSource source{CrawlReader{database}, with_figures};
  const CrawlRecord& record = source.crawl.record;
  Document document{.title = fmt::format("{}: a sample of {}{}", database.stem().string(), record.api,
                                         record.simulated ? " (simulated)" : "")};
  document.blocks.emplace_back(
      Paragraph{source.population() + " " + progress_sentence(source, database), Paragraph::Style::note});
  for (const auto add :
       {add_findings, add_walk, add_spending, add_left_out, add_subgraph, add_attributes, add_methods}) {
    add(source, document.blocks);
  }
  return document;
}

}  // namespace

Spending ReportSource::spent(std::optional<std::string_view> phase) const {
  Spending total;
  for (const SpendingRow& row : spending) {
    if (!phase || row.phase == phase) total += row.spent;
  }
  return total;
}

std::string html_report(const std::filesystem::path& database) { return html_page(report_document(database, true)); }

std::string text_report(const std::filesystem::path& database) { return plain_text(report_document(database, false)); }

}  // namespace saunter
