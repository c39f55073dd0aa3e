#include "daemon/io/subprocess.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <system_error>

namespace saunter {

Subprocess::Subprocess(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "saunter");
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  // If whoever started us ignores it, the exit status would be thrown away.
  std::signal(SIGCHLD, SIG_DFL);
  const pid_t parent = ::getpid();
  process_ = ::fork();
  if (process_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  if (process_ > 0) return;

  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != parent) ::_exit(1);
  // The daemon decides what a signal to the whole group means.
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, SIG_IGN);
  ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
  ::close_range(STDERR_FILENO + 1, ~0U, 0);
  ::execv("/proc/self/exe", pointers.data());
  std::perror("saunter: cannot run /proc/self/exe");
  ::_exit(1);
}

Subprocess::~Subprocess() {
  if (status_) return;
  ::kill(process_, SIGKILL);
  ::waitpid(process_, nullptr, 0);
}

std::optional<int> Subprocess::poll() {
  int status = 0;
  rusage usage{};
  if (status_ || ::wait4(process_, &status, WNOHANG, &usage) == 0) return status_;
  status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 1;
  for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
    cpu_time_ += Duration{1000 * time.tv_sec + time.tv_usec / 1000};
  }
  return status_;
}

}  // namespace saunter
