#pragma once

#include <functional>
#include <vector>

#include "daemon/fetch/fetcher.hpp"

namespace saunter {

// Takes the fetcher's turns until it is done, so that a crawl reads as straight-line code, and attends to the rest of
// the daemon between them. Each of its functions throws Halt.
class FetchLoop {
 public:
  // `attend` may stop the fetcher, change its settings and write to the logbook, but neither fetch nor commit.
  FetchLoop(Fetcher& fetcher, std::function<void()> attend) : fetcher_(fetcher), attend_(std::move(attend)) {}

  // Returns when all of it is in the cache, or as much as the budget of queries allows.
  void fetch(const std::vector<Need>& needs) {
    fetcher_.add(needs);
    settle();
  }
  // Returns when nothing is left to fetch or to save, unless the crawl is to end.
  void settle() {
    while (fetcher_.send()) attend_and_wait();
  }
  // Outlasts a lock, and also works once the crawl is to end.
  void commit(const std::function<void()>& also = {}) {
    while (!fetcher_.try_commit(also)) attend_and_wait();
  }
  void attend() { attend_(); }

 private:
  void attend_and_wait() {
    attend_();
    fetcher_.wait();
  }

  Fetcher& fetcher_;
  std::function<void()> attend_;
};

}  // namespace saunter
