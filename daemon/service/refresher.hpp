#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "base/units.hpp"
#include "daemon/io/subprocess.hpp"

namespace saunter {

// Keeps the findings, and the listener's report, recent. The work is done by `saunter refresh` and `saunter report`
// in processes of their own, so it neither holds up the crawl nor adds to the daemon's memory, and can be cut short.
class Refresher {
 public:
  Refresher(const std::filesystem::path& database, bool with_report, SteadyTime now);
  ~Refresher();
  Refresher(const Refresher&) = delete;
  Refresher& operator=(const Refresher&) = delete;

  // Starts a refresh if the walk has moved on and one is due: they take at most a twentieth of a core.
  // `stored_rounds` counts the round of starts too, and is asked only when one is due.
  void attend(const std::function<std::int64_t()>& stored_rounds, SteadyTime now);
  // Drops any work under way, and refreshes the findings alone.
  void start_afresh();
  // That refresh's exit status, once it has ended.
  std::optional<int> result() { return work_->poll(); }
  // The next refresh is wanted even if the walk has not moved.
  void expire() { refreshed_rounds_ = -1; }
  void abandon() { work_.reset(); }

  static std::filesystem::path report_file_of(std::filesystem::path database) { return database += "-report.html"; }
  std::filesystem::path report_file() const { return report_file_of(database_); }

 private:
  std::filesystem::path database_;
  bool with_report_;
  std::optional<Subprocess> work_;
  bool report_follows_ = false;
  std::int64_t refreshed_rounds_ = 0;
  // Not the time that passed, which includes the seconds before a waiting daemon notices that the work has ended.
  Duration work_time_{0};
  SteadyTime due_;
};

}  // namespace saunter
