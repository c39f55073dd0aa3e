#include "daemon/service/announcer.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include <cstdio>

#include "daemon/io/log.hpp"

namespace saunter {

Announcer::Announcer(SteadyTime now)
    : on_terminal_(::isatty(STDERR_FILENO) == 1), due_(now), log_due_(now + std::chrono::minutes{1}) {}

Announcer::~Announcer() {
  if (on_terminal_) std::fputs("\r\033[K", stderr);
}

void Announcer::announce(const std::string& line, SteadyTime now) {
  due_ = now + Duration{250};
  sd_notify(0, fmt::format("WATCHDOG=1\nSTATUS={}", line).c_str());
  if (on_terminal_) {
    winsize window{};
    ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    std::fputs(fmt::format("\r\033[K{:.{}}", line, window.ws_col > 1 ? window.ws_col - 1 : 200).c_str(), stderr);
  } else if (now >= log_due_) {
    log_due_ = now + std::chrono::minutes{10};
    log_info(line);
  }
}

void Announcer::ready() { sd_notify(0, "READY=1"); }

void Announcer::reloading() {
  const auto now = std::chrono::steady_clock::now().time_since_epoch();
  sd_notify(0, fmt::format("RELOADING=1\nMONOTONIC_USEC={}", now / std::chrono::microseconds{1}).c_str());
}

}  // namespace saunter
