#include "daemon/service/refresher.hpp"

#include <algorithm>
#include <utility>

namespace saunter {
namespace {

constexpr Duration before_first_refresh = std::chrono::seconds{5};
constexpr Duration between_refreshes = std::chrono::seconds{30};

}  // namespace

Refresher::Refresher(const std::filesystem::path& database, bool with_report, SteadyTime now)
    : database_(std::filesystem::absolute(database)),
      with_report_(with_report),
      refreshed_rounds_(with_report ? -1 : 0),
      due_(with_report ? now : now + before_first_refresh) {}

Refresher::~Refresher() {
  work_.reset();
  std::error_code ignored;
  std::filesystem::remove(report_file(), ignored);
}

void Refresher::attend(const std::function<std::int64_t()>& stored_rounds, SteadyTime now) {
  if (work_ && !work_->poll()) return;
  if (work_) work_time_ += work_->cpu_time();
  if (work_ && std::exchange(report_follows_, false)) {
    work_.emplace(std::vector<std::string>{"report", database_, "--html", report_file()});
  } else if (work_) {
    work_.reset();
    due_ = now + std::max(refreshed_rounds_ <= 1 ? before_first_refresh : between_refreshes, 20 * work_time_);
  } else if (now >= due_ && stored_rounds() != refreshed_rounds_) {
    start_afresh();
    report_follows_ = with_report_;
    refreshed_rounds_ = stored_rounds();
    work_time_ = {};
  }
}

void Refresher::start_afresh() {
  work_.reset();
  work_.emplace(std::vector<std::string>{"refresh", database_});
}

}  // namespace saunter
