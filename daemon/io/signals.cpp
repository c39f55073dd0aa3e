#include "daemon/io/signals.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <system_error>
#include <tuple>

namespace saunter {
namespace {

std::atomic<bool> stop_asked;
std::atomic<bool> reload_asked;
std::atomic<bool> exit_is_postponed;
int signal_event = -1;
timer_t stop_deadline{};

void on_signal(int signal) {
  const int saved_errno = errno;
  if (signal == SIGHUP) {
    reload_asked = true;
  } else if ((signal == SIGALRM && !exit_is_postponed) || (stop_asked && signal == SIGINT)) {
    ::_exit(0);
  } else if (!stop_asked.exchange(true) || signal == SIGALRM) {
    const itimerspec once{.it_value = {.tv_sec = 1, .tv_nsec = 500'000'000}};
    ::timer_settime(stop_deadline, 0, &once, nullptr);
  }
  const std::uint64_t one = 1;
  std::ignore = ::write(signal_event, &one, sizeof one);
  errno = saved_errno;
}

}  // namespace

int catch_signals() {
  if (signal_event >= 0) return signal_event;
  signal_event = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
  if (signal_event < 0 || ::timer_create(CLOCK_MONOTONIC, nullptr, &stop_deadline) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot catch signals");
  }
  struct sigaction action{};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGALRM}) ::sigaction(signal, &action, nullptr);
  // Both are met again as errors where they happen.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
  return signal_event;
}

void postpone_exit(bool postponed) { exit_is_postponed = postponed; }

bool stop_is_asked() { return stop_asked; }

bool take_reload_request() { return reload_asked.exchange(false); }

}  // namespace saunter
