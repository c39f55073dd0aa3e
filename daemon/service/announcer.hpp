#pragma once

#include <string>

#include "base/units.hpp"

namespace saunter {

// Tells whoever watches how the crawl is doing: systemd (readiness, status and watchdog), and a terminal or the log.
class Announcer {
 public:
  explicit Announcer(SteadyTime now);
  ~Announcer();
  Announcer(const Announcer&) = delete;
  Announcer& operator=(const Announcer&) = delete;

  bool is_due(SteadyTime now) const { return now >= due_; }
  void announce(const std::string& line, SteadyTime now);
  static void ready();
  static void reloading();

 private:
  bool on_terminal_;
  SteadyTime due_;
  SteadyTime log_due_;
};

}  // namespace saunter
