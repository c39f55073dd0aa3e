#include "results/export/export_rows.hpp"

#include <fmt/format.h>
#include <sodium.h>

#include <algorithm>
#include <stdexcept>

#include "storage/schema/views.hpp"

namespace saunter {
namespace {

bool is_id_column(const std::string& name) {
  return name == "account_id" || name == "source_id" || name == "target_id";
}

// SQL for a column under pseudonyms; empty if it is dropped.
std::string unidentifying_sql(const CrawlReader& crawl, const std::string& table, const std::string& name) {
  const auto is_among = [&](const std::vector<std::string>& names) { return std::ranges::count(names, name) > 0; };
  if (name == "handle" || name == "fetched_at" || is_among(crawl.record.fields)) return {};
  // Many networks' ids can be worked out from the second at which they were made.
  if (name == "created_at") return "substr(created_at, 1, 4) || '-01-01T00:00:00Z'";
  if (table == "labels" && is_among(label_names(crawl.db))) {
    return fmt::format(
        "CASE WHEN typeof({0}) <> 'text' OR {0} IN (SELECT {0} FROM labels GROUP BY 1 HAVING count(*) >= 5) "
        "THEN {0} ELSE '(rare)' END",
        quoted_name(name));
  }
  return quoted_name(name);
}

}  // namespace

ExportRows::ExportRows(const CrawlReader& crawl, const std::string& table, const std::optional<std::string>& secret) {
  if (secret) {
    if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
    const std::string purpose = "saunter pseudonyms " + *secret;
    crypto_generichash(key_.data(), key_.size(), reinterpret_cast<const unsigned char*>(purpose.data()), purpose.size(),
                       nullptr, 0);
  }
  std::vector<std::string> selected;
  for (const std::string& name : Sql{crawl.db, "SELECT * FROM " + table}.column_names()) {
    std::string sql = secret ? unidentifying_sql(crawl, table, name) : quoted_name(name);
    if (sql.empty()) continue;
    if (secret && is_id_column(name)) hidden_ids_.emplace_back(names_.size(), "");
    names_.push_back(name);
    selected.push_back(std::move(sql));
  }
  const std::string columns = fmt::format("{}", fmt::join(selected, ", "));
  if (const auto* const frame = std::ranges::find(frames, table, &FrameDescriptor::table); frame != frames.end()) {
    weighted_.emplace(crawl, frame->frame, columns);
    scales_ = replicate_scales(crawl, frame->frame);
    for (std::size_t i = 1; i <= scales_.size(); ++i) names_.push_back(fmt::format("replicate_{}", i));
  } else {
    plain_.emplace(crawl.db, fmt::format("SELECT {} FROM {}", columns, table));
  }
  cells_.resize(names_.size());
}

bool ExportRows::next() {
  if (!(weighted_ ? weighted_->next() : plain_->next())) return false;
  const Sql& row = weighted_ ? weighted_->row() : *plain_;
  const std::size_t columns = cells_.size() - scales_.size();
  for (std::size_t i = 0; i < columns; ++i) cells_[i] = row.value(static_cast<int>(i));
  for (std::size_t i = 0; i < scales_.size(); ++i) cells_[columns + i] = weighted_->weight().replicates[i] * scales_[i];
  for (auto& [column, pseudonym] : hidden_ids_) {
    write_pseudonym(std::get<std::string_view>(cells_[column]), pseudonym);
    cells_[column] = pseudonym;
  }
  return true;
}

// Keyed BLAKE2b, so that nobody without the secret can tell the id by trying them all. It keeps 80 bits, after a letter
// that stops it from being read as a number: "p3f9a1c0e5b7d24681ace".
void ExportRows::write_pseudonym(std::string_view id, std::string& out) const {
  constexpr std::size_t kept_bytes = 10;
  std::array<unsigned char, crypto_generichash_BYTES_MIN> hash{};
  crypto_generichash(hash.data(), hash.size(), reinterpret_cast<const unsigned char*>(id.data()), id.size(),
                     key_.data(), key_.size());
  std::array<char, 2 * kept_bytes + 1> hex{};
  out.assign("p").append(sodium_bin2hex(hex.data(), hex.size(), hash.data(), kept_bytes));
}

}  // namespace saunter
