#include "results/render/draft_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <random>
#include <system_error>
#include <tuple>

#include "base/errors.hpp"

namespace saunter {
namespace {

// Whoever waits for this program's end must then find the drafts gone. Closing every descriptor cuts all lifelines.
void sweep_and_die(int signal) {
  ::close_range(STDERR_FILENO + 1, ~0U, 0);
  while (::wait(nullptr) > 0) {
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void sweep_before_dying() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction present{};
    if (::sigaction(signal, nullptr, &present) == 0 && present.sa_handler == SIG_DFL)
      std::signal(signal, sweep_and_die);
  }
}

// The sweeper blocks every signal, and has a process group of its own, so it outlives whatever ends the program.
pid_t start_sweeper(int lifeline, const std::string& draft) {
  const std::string journal = draft + "-journal";  // where the draft is a database
  sigset_t all, before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t sweeper = ::fork();
  if (sweeper == 0) {
    ::dup2(lifeline, STDIN_FILENO);
    ::close_range(STDERR_FILENO + 1, ~0U, 0);
    char nothing = 0;
    std::ignore = ::read(STDIN_FILENO, &nothing, 1);
    ::unlink(draft.c_str());
    ::unlink(journal.c_str());
    ::_exit(0);
  }
  if (sweeper > 0) ::setpgid(sweeper, sweeper);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return sweeper;
}

}  // namespace

void fail_to_write(const std::filesystem::path& target) {
  const int cause = errno;
  const std::string message =
      fmt::format("cannot write {}: {}", target.string(), std::generic_category().message(cause));
  if (cause == ENOSPC || cause == EDQUOT) throw NeedsPerson(message);
  throw UsageError(message);
}

DraftFile::DraftFile(const std::filesystem::path& target)
    : target_(std::filesystem::weakly_canonical(target)),
      path_(fmt::format("{}.{:08x}.part", target_.string(), std::random_device{}())) {
  if (target.empty() || std::filesystem::is_directory(target_)) {
    throw UsageError(fmt::format("\"{}\" is a folder; name a file for the output", target.string()));
  }
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_write(target);
  lifeline_ = ends[1];
  sweeper_ = start_sweeper(ends[0], path_);
  ::close(ends[0]);
  sweep_before_dying();
  const int descriptor = sweeper_ < 0 ? -1 : ::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    ::close(lifeline_);
    fail_to_write(target);
  }
  ::close(descriptor);
  if (std::filesystem::exists(target_)) {
    std::filesystem::permissions(path_, std::filesystem::status(target_).permissions());
  }
}

DraftFile::~DraftFile() {
  ::close(lifeline_);
  ::waitpid(sweeper_, nullptr, 0);
}

void DraftFile::commit() { std::filesystem::rename(path_, target_); }

}  // namespace saunter
