#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/sqlite/database.hpp"
#include "storage/walk/crawl_record.hpp"

namespace saunter {

// Creates the public tables anew, with a column for each of the crawl's fields. Call it within a transaction.
void create_views(SQLite::Database& db);

// The parts that the views are made of, for queries that need an internal column beside the public ones. Each is SQL
// over the table `account`, under the name `a` unless it says otherwise.
std::string is_public_sql(std::string_view account = "a");
std::string state_number_sql(const CrawlRecord& record);
std::string sample_columns_sql(const CrawlRecord& record, std::string_view weight);
// Each field, or each label, with a comma before it.
std::string field_columns_sql(const CrawlRecord& record);
std::string label_columns_sql(const SQLite::Database& db);

// Whether a choice for `network.fields` is a whole number, or yes and no as 1 and 0. The others are text.
bool is_number_field(std::string_view name);

std::vector<std::string> label_names(const SQLite::Database& db);
std::string quoted_name(std::string_view name);

}  // namespace saunter
