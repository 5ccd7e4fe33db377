#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <iostream>

#include "apps/cli/decimal_options.hpp"
#include "apps/site/commands.hpp"
#include "runnel/support/error.hpp"
#include "runnel/support/memory.hpp"
#include "runnel/support/version.hpp"

int main(int argc, char** argv) try {
  using namespace runnel;
  explain_failed_allocations();
  CLI::App program("Builds, submits and compares Runnel's mini-apps on a cluster", "runnel-site");
  program.require_subcommand(1);
  program.set_version_flag("--version", fmt::format("runnel-site {}", version));
  site::add_cluster_commands(program);
  site::add_compare_commands(program);
  site::add_report_command(program);
  site::add_import_command(program);
  site::add_network_commands(program);
  apps::read_integers_as_decimal(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + " (see --help)");
  }
  if (!std::cout.flush()) throw EnvironmentError("cannot write to the standard output");
  return 0;
} catch (const std::exception& error) {
  std::cout.flush();
  std::cerr << "runnel-site: error: " << error.what() << '\n';
  return static_cast<int>(runnel::exit_code_of(error));
}
