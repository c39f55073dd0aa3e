#include "daemon/commands/all.hpp"

namespace saunter {

std::vector<Command> all_commands() {
  return {
      // Crawling.

      // Setting up.
      init_command(),

      // Results.

      // Simulated networks.
      mock_command(),

      // Comparing methods.
  };
}

}  // namespace saunter
