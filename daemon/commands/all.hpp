#pragma once

#include <vector>

#include "daemon/commands/command.hpp"

namespace saunter {

// Setting up.
Command init_command();

// Simulated networks.
Command mock_command();

// In the order of `saunter --help`.
std::vector<Command> all_commands();

}  // namespace saunter
