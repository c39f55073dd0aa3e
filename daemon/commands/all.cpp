#include "daemon/commands/all.hpp"

namespace saunter {

std::vector<Command> all_commands() {
  return {
      // Crawling.

      // Setting up.

      // Results.

      // Simulated networks.

      // Comparing methods.
  };
}

}  // namespace saunter
