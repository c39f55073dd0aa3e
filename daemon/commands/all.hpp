#pragma once

#include <vector>

#include "daemon/commands/command.hpp"

namespace saunter {

// Simulated networks.
Command mock_command();

// In the order of `saunter --help`.
std::vector<Command> all_commands();

}  // namespace saunter
