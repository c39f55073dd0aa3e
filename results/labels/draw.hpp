#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "results/render/output_file.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

inline constexpr std::int64_t usual_draw = 300;
inline constexpr std::int64_t largest_draw = 1'000'000;

struct DrawRequest {
  std::optional<std::int64_t> count;  // default: as before, or `usual_draw`
  std::optional<std::int64_t> seed;   // default: as before, or the crawl's
  bool replace = false;               // give up an earlier draw, and its labels
  std::function<std::string(const CrawlRecord& record, const std::string& id, const std::string& handle)> profile_link;
};

// Draws accounts in proportion to weight, records the draw, and writes the sheet to label them in. A database has one
// draw: asked again, this writes the same sheet, with any labels so far. Returns how many rows it has.
std::int64_t draw_accounts(const std::filesystem::path& database, const DrawRequest& request, OutputFile& sheet);

}  // namespace saunter
