#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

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

 private:
  pid_t process_;
  std::optional<int> status_;
};

}  // namespace saunter
