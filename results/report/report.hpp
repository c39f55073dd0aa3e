#pragma once

#include <filesystem>
#include <string>

namespace saunter {

// The findings and how they were obtained. Both only read, so they work beside a running daemon.
std::string html_report(const std::filesystem::path& database);
std::string text_report(const std::filesystem::path& database);

}  // namespace saunter
