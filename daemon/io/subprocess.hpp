#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace saunter {

// Another of saunter's commands, run beside the daemon without its standard output. It dies with this object, or with
// the daemon.
class Subprocess {
 public:
  explicit Subprocess(std::vector<std::string> arguments);
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  // Its exit status, once it has ended.
  std::optional<int> poll();
  // The processor time that it took, once it has ended.
  Duration cpu_time() const { return cpu_time_; }

 private:
  pid_t process_;
  std::optional<int> status_;
  Duration cpu_time_{0};
};

}  // namespace saunter
