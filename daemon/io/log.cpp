#include "daemon/io/log.hpp"

#include <spdlog/cfg/env.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace saunter {
namespace {

bool logs_to_journal() {
  const char* stream = std::getenv("JOURNAL_STREAM");
  struct stat output{};
  return stream != nullptr && ::fstat(STDERR_FILENO, &output) == 0 &&
         stream == fmt::format("{}:{}", output.st_dev, output.st_ino);
}

class JournalPriority final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm&, spdlog::memory_buf_t& out) override {
    constexpr std::array<char, spdlog::level::n_levels> priorities{'7', '7', '6', '4', '3', '2', '6'};
    out.push_back(priorities[static_cast<std::size_t>(message.level)]);
  }
  std::unique_ptr<custom_flag_formatter> clone() const override { return std::make_unique<JournalPriority>(); }
};

}  // namespace

void start_logging() {
  spdlog::set_default_logger(spdlog::stderr_logger_st("saunter"));
  // On a terminal, each line first clears the progress line.
  const std::string timed = std::string{::isatty(STDERR_FILENO) == 1 ? "\r\033[K" : ""} + "%Y-%m-%d %H:%M:%S %l: %v";
  auto formatter = std::make_unique<spdlog::pattern_formatter>();
  formatter->add_flag<JournalPriority>('*').set_pattern(logs_to_journal() ? "<%*>%v" : timed);
  spdlog::set_formatter(std::move(formatter));
  spdlog::cfg::load_env_levels();
}

void silence_log() { spdlog::set_level(spdlog::level::err); }

void log_info(std::string_view message) { spdlog::info(message); }
void log_warning(std::string_view message) { spdlog::warn(message); }
void log_error(std::string_view message) { spdlog::error(message); }

}  // namespace saunter
