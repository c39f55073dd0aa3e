#include "results/report/report.hpp"

#include "daemon/commands/all.hpp"
#include "results/render/output_file.hpp"

namespace saunter {
namespace {

int run_report(const Arguments& arguments) {
  const std::filesystem::path database = arguments.text("DB");
  write_output(arguments.text("--html", "-"), arguments.has("--html") ? html_report(database) : text_report(database),
               database);
  return 0;
}

}  // namespace

Command report_command() {
  return {"report",
          "Show the findings and how they were obtained",
          {{"DB", "The crawl's database", Option::Kind::required},
           {"--html", "Write a self-contained page with plots to this file"}},
          run_report};
}

}  // namespace saunter
