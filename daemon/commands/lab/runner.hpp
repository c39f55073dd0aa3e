#pragma once

#include <chrono>
#include <cstddef>

#include "daemon/commands/command.hpp"
#include "lab/compare/outcome.hpp"

namespace saunter::comparison {

// Runs studies on several threads. It shows its progress on standard error: a bar on a terminal, and now and then a
// log line elsewhere.
class Runner {
 public:
  // Reads --threads. `runs` counts those of all the studies to come.
  Runner(const Arguments& arguments, std::size_t runs);

  Outcome run(const Study& study, const Truth& truth);

 private:
  Standing run_contender(const Study& study, const Contender& contender, const Truth& truth);
  void count_run();

  std::size_t threads_;
  std::size_t runs_;
  std::size_t done_ = 0;
  bool terminal_;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
  std::chrono::steady_clock::time_point shown_ = began_;
};

}  // namespace saunter::comparison
