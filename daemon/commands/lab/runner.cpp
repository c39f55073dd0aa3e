#include "daemon/commands/lab/runner.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <future>
#include <mutex>
#include <thread>

#include "daemon/io/log.hpp"
#include "lab/compare/trial.hpp"

namespace saunter::comparison {

Runner::Runner(const Arguments& arguments, std::size_t runs)
    : threads_(arguments.whole("--threads", 1, 1024).value_or(std::max(1U, std::thread::hardware_concurrency()))),
      runs_(runs),
      terminal_(isatty(STDERR_FILENO) != 0) {}

Outcome Runner::run(const Study& study, const Truth& truth) {
  Outcome outcome{study, truth};
  for (const Contender& contender : study.contenders)
    outcome.standings.push_back(run_contender(study, contender, truth));
  return outcome;
}

Standing Runner::run_contender(const Study& study, const Contender& contender, const Truth& truth) {
  const Trials trials{study, contender, truth};
  RunPool pool;
  std::mutex pool_mutex;
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t number = next++; number < study.runs; number = next++) {
      const auto measurements = trials.run(number);
      const std::scoped_lock lock{pool_mutex};
      pool.add(measurements);
      count_run();
    }
  };
  std::vector<std::future<void>> workers(std::min(threads_, study.runs));
  for (auto& worker : workers) worker = std::async(std::launch::async, work);
  for (auto& worker : workers) worker.get();
  return {contender, trials.plan(), pool.spreads()};
}

void Runner::count_run() {
  constexpr std::size_t bar_width = 30;
  const auto now = std::chrono::steady_clock::now();
  if (++done_ == runs_ && terminal_) fmt::print(stderr, "\r\x1b[K");
  if (done_ == runs_ || now - shown_ < (terminal_ ? Duration{100} : Duration{10'000})) return;
  shown_ = now;
  const auto left = (now - began_) * (static_cast<double>(runs_ - done_) / static_cast<double>(done_));
  const std::string words =
      fmt::format("{} of {} runs, about {} left", done_, runs_, duration_text(std::chrono::ceil<Duration>(left)));
  if (terminal_) {
    fmt::print(stderr, "\r[{:<{}}] {}\x1b[K", std::string(bar_width * done_ / runs_, '#'), bar_width, words);
  } else {
    log_info(words);
  }
}

}  // namespace saunter::comparison
