// The commands of runnel-site. Each runs in its subcommand's callback, and throws an Error to end
// with another exit code than 0.
#pragma once

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace runnel::site {

/// Adds discover, build, submit and collect.
void add_cluster_commands(CLI::App& program);
/// Adds compare and accept.
void add_compare_commands(CLI::App& program);
void add_report_command(CLI::App& program);
void add_import_command(CLI::App& program);
/// Adds project.
void add_network_commands(CLI::App& program);

}  // namespace runnel::site
