#pragma once

#include <string_view>

namespace saunter {

// Sends the log to standard error: with priorities and without times where that is the journal. SPDLOG_LEVEL sets the
// level. Only log.cpp compiles spdlog.
void start_logging();
void silence_log();

void log_info(std::string_view message);
void log_warning(std::string_view message);
void log_error(std::string_view message);

}  // namespace saunter
