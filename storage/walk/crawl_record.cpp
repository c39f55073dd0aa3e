#include "storage/walk/crawl_record.hpp"

#include <nlohmann/json.hpp>

#include "base/errors.hpp"

namespace saunter {
namespace {

// Each of these names a struct's members once, for both reading and writing.

void each_member(auto field, Plan& plan) { Plan::each_field(plan, field); }

void each_member(auto field, CostModel& costs) {
  field("page_size", costs.page_size);
  field("batch_size", costs.batch_size);
  field("lists_carry_counts", costs.lists_carry_counts);
  field("profile_carries_lists", costs.profile_carries_lists);
  field("price_per_record", costs.price_per_record);
  field("requests_per_second", costs.requests_per_second);
}

void each_member(auto field, Budget& budget) {
  field("requests", budget.requests);
  field("queries", budget.queries);
  field("records", budget.records);
  field("money", budget.money);
  field("steps", budget.steps);
  field("until", budget.until);
  field("precision", budget.precision);
}

void each_member(auto field, Spending& spent) {
  field("queries", spent.queries);
  field("cache_hits", spent.cache_hits);
  field("requests", spent.requests);
  field("records", spent.records);
  field("money", spent.money);
}

void each_member(auto field, CrawlRecord& record) {
  field("api", record.api);
  field("url", record.url);
  field("simulated", record.simulated);
  field("population", record.population);
  field("fields", record.fields);
  field("plan", record.plan);
  field("costs", record.costs);
  field("budget", record.budget);
  field("created_at", record.created_at);
  field("settings", record.settings);
}

void each_member(auto field, CrawlStatus& status) {
  field("state", status.state);
  field("reason", status.reason);
  field("until", status.until);
  field("updated_at", status.updated_at);
  field("progress_at", status.progress_at);
  field("steps", status.steps);
  field("accounts", status.accounts);
  field("exhausted", status.exhausted);
  field("spent", status.spent);
  field("share_done", status.share_done);
  field("time_left", status.time_left);
}

template <class Value>
concept HasMembers = requires(Value value) { each_member(0, value); };

template <class Value>
concept MayBeAbsent = requires(Value value) { value.has_value(); };

template <class Value>
nlohmann::json to_stored(const Value& value) {
  if constexpr (HasMembers<Value>) {
    nlohmann::json object;
    Value copy = value;
    each_member([&](const char* name, const auto& member) { object[name] = to_stored(member); }, copy);
    return object;
  } else if constexpr (MayBeAbsent<Value>) {
    return value ? to_stored(*value) : nlohmann::json{};
  } else if constexpr (std::is_same_v<Value, Money>) {
    return value.micros;
  } else if constexpr (std::is_same_v<Value, Duration>) {
    return value.count();
  } else if constexpr (std::is_same_v<Value, WallTime>) {
    return value.time_since_epoch().count();
  } else {
    return value;
  }
}

// A member that an older release did not store keeps its default.
template <class Value>
void from_stored(const nlohmann::json& stored, Value& value) {
  if (stored.is_null()) return;
  if constexpr (HasMembers<Value>) {
    each_member([&](const char* name, auto& member) { from_stored(stored.value(name, nlohmann::json{}), member); },
                value);
  } else if constexpr (MayBeAbsent<Value>) {
    from_stored(stored, value.emplace());
  } else if constexpr (std::is_same_v<Value, Money>) {
    stored.get_to(value.micros);
  } else if constexpr (std::is_same_v<Value, Duration> || std::is_same_v<Value, WallTime>) {
    value = Value{Duration{stored.get<std::int64_t>()}};
  } else {
    stored.get_to(value);
  }
}

template <class Value>
std::optional<Value> read_stored(const SQLite::Database& db, const std::string& name) {
  std::optional<Value> value;
  from_stored(nlohmann::json::parse(read_meta(db, name).value_or("null")), value);
  return value;
}

template <class Value>
void write_stored(SQLite::Database& db, const std::string& name, const Value& value) {
  write_meta(db, name, to_stored(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

}  // namespace

std::optional<CrawlRecord> read_crawl_record(const SQLite::Database& db) {
  return read_stored<CrawlRecord>(db, "crawl");
}

CrawlRecord require_crawl_record(const SQLite::Database& db) {
  auto record = read_crawl_record(db);
  if (!record) throw UsageError("this database holds no crawl yet; `saunter run` starts one");
  return std::move(*record);
}

void write_crawl_record(SQLite::Database& db, const CrawlRecord& record) { write_stored(db, "crawl", record); }

std::optional<CrawlStatus> read_crawl_status(const SQLite::Database& db) {
  return read_stored<CrawlStatus>(db, "status");
}

void write_crawl_status(SQLite::Database& db, const CrawlStatus& status) { write_stored(db, "status", status); }

}  // namespace saunter
