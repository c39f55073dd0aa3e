#include "daemon/commands/all.hpp"

namespace saunter {

std::vector<Command> all_commands() {
  return {
      // Crawling.
      demo_command(),
      check_command(),
      run_command(),
      status_command(),

      // Setting up.
      init_command(),

      // Results.
      estimate_command(),
      report_command(),
      export_command(),
      draw_command(),
      import_command(),
      forget_command(),
      snapshot_command(),
      refresh_command(),

      // Simulated networks.
      mock_command(),

      // Comparing methods.
      compare_command(),
      papers_command(),
  };
}

}  // namespace saunter
