#include "results/export/export.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "base/pieces.hpp"
#include "config/files/text_file.hpp"
#include "daemon/commands/all.hpp"

namespace saunter {
namespace {

std::string read_pseudonym_secret(const std::string& file) {
  constexpr std::size_t least_length = 20;
  std::string secret{trim_blanks(read_text_file(file, mebibyte))};
  if (secret.size() >= least_length) return secret;
  throw UsageError(fmt::format("{0} is too short for a key; make one with `openssl rand -hex 32 > {0}`", file));
}

int run_export(const Arguments& arguments) {
  ExportRequest request{.out = arguments.text("--out"),
                        .pseudonyms = arguments.has("--pseudonyms") || arguments.has("--key-file"),
                        .verbatim = arguments.has("--verbatim")};
  const std::string format = arguments.text("--format", request.out.extension() == ".graphml" ? "graphml" : "csv");
  if (format != "csv" && format != "graphml") throw UsageError("--format takes csv or graphml, found " + shown(format));
  if (format == "graphml") request.format = ExportRequest::Format::graphml;
  if (arguments.has("--table")) request.table = arguments.text("--table");
  if (arguments.has("--key-file")) request.pseudonym_secret = read_pseudonym_secret(arguments.text("--key-file"));
  for (const std::string& line : export_crawl(arguments.text("DB"), request)) fmt::print(stderr, "{}\n", line);
  return 0;
}

}  // namespace

Command export_command() {
  return {
      "export",
      "Write files for R, pandas and Gephi",
      {{"DB", "The crawl's database", Option::Kind::required},
       {"--format", "csv (the default) or graphml"},
       {"--out", "A folder for the usual CSV files; or one file, or - for standard output", Option::Kind::required},
       {"--table", "csv: any public table (default: sample); graphml: subgraph (the default), sample or visits"},
       {"--pseudonyms", "Replace ids by keyed pseudonyms, and drop identifying text", Option::Kind::flag},
       {"--key-file", "Make the pseudonyms with this secret, so that several crawls share them"},
       {"--verbatim", "csv: add no apostrophe to text that a spreadsheet would run as a formula", Option::Kind::flag}},
      run_export};
}

}  // namespace saunter
