#include <sqlite3.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "base/errors.hpp"
#include "daemon/commands/all.hpp"
#include "daemon/io/log.hpp"
#include "storage/sqlite/crawl_file.hpp"

namespace saunter {
namespace {

void declare(CLI::App& app, const Command& command) {
  CLI::App* parser = app.add_subcommand(command.name, command.summary);
  for (const Option& option : command.options) {
    if (option.kind == Option::Kind::flag) {
      parser->add_flag(option.name)->description(option.help);
      continue;
    }
    CLI::Option* added = parser->add_option(option.name)->description(option.help)->type_name("VALUE");
    if (option.kind == Option::Kind::required) added->required();
    if (option.kind != Option::Kind::repeated) continue;
    added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)->allow_extra_args(added->get_positional());
  }
}

int carry_out(const Command& command, const Arguments& arguments) {
  try {
    return command.run(arguments);
  } catch (const SQLite::Exception& error) {
    const std::string message = database_trouble_text(error, arguments.text("DB", "the crawl's database"));
    if (is_disk_trouble(error)) throw NeedsPerson(message);
    throw std::runtime_error(message);
  }
}

int dispatch(int argc, char** argv) {
  CLI::App app{"Samples social networks through their rate-limited APIs.", "saunter"};
  app.set_version_flag("--version", "saunter " SAUNTER_VERSION);
  app.require_subcommand(0, 1);
  const auto commands = all_commands();
  for (const Command& command : commands) declare(app, command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  for (const Command& command : commands) {
    const CLI::App* parser = app.get_subcommand(command.name);
    if (!parser->parsed()) continue;
    Arguments arguments;
    for (const Option& option : command.options) {
      const CLI::Option* given = parser->get_option(option.name);
      if (given->count() > 0) arguments.values[option.name] = given->results();
    }
    return carry_out(command, arguments);
  }
  std::fputs(app.help().c_str(), stderr);
  return 2;
}

int fail(const std::exception& error, int status) {
  std::fprintf(stderr, "saunter: %s\n", error.what());
  return status;
}

}  // namespace
}  // namespace saunter

int main(int argc, char** argv) {
  // Counting its memory costs SQLite a lock for each allocation.
  sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  try {
    saunter::start_logging();
    const int status = saunter::dispatch(argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const saunter::UsageError& error) {
    return saunter::fail(error, 2);
  } catch (const saunter::NeedsPerson& error) {
    return saunter::fail(error, 3);
  } catch (const std::bad_alloc&) {
    return saunter::fail(std::runtime_error("there is not enough memory for this"), 1);
  } catch (const std::exception& error) {
    return saunter::fail(error, 1);
  }
}
