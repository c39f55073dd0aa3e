#pragma once

#include <vector>

#include "daemon/commands/command.hpp"

namespace saunter {

// Setting up.
Command init_command();

// Results.
Command estimate_command();
Command report_command();
Command export_command();
Command draw_command();
Command import_command();
Command forget_command();
Command snapshot_command();
Command refresh_command();

// Simulated networks.
Command mock_command();

// Crawling.
Command demo_command();
Command check_command();
Command run_command();
Command status_command();

// Comparing methods.
Command compare_command();
Command papers_command();

// In the order of `saunter --help`.
std::vector<Command> all_commands();

}  // namespace saunter
