#include "apps/site/commands.hpp"

#include <CLI/CLI.hpp>
#include <iostream>

#include "apps/site/compare/baseline.hpp"
#include "apps/site/compare/comparison.hpp"
#include "runnel/support/output_file.hpp"

namespace runnel::site {
namespace {

struct CompareArguments {
  std::string baseline;
  std::vector<std::string> results;
  std::string junit;
  double tolerance_percent = 100 * CompareOptions().tolerance;
  bool strict = false;
  bool replace = false;
};

void run_compare(const CompareArguments& arguments) {
  if (!(arguments.tolerance_percent >= 0 && arguments.tolerance_percent < 100)) {
    throw InputError("--tolerance must be a percentage from 0 to under 100");
  }
  if (!arguments.junit.empty()) require_writable(arguments.junit);
  const std::vector<Record> old_records = read_records({arguments.baseline});
  const std::vector<Record> new_records = read_records(arguments.results);
  refuse_to_replace(old_records, arguments.junit);
  refuse_to_replace(new_records, arguments.junit);
  const RunsBySeries baseline = baseline_in_force(old_records);
  if (baseline.empty()) {
    throw InputError(arguments.baseline +
                     " has no passed records; `runnel-site accept` makes a baseline");
  }
  const Comparison comparison = compare(baseline, by_series(new_records),
                                        {arguments.tolerance_percent / 100, arguments.strict});
  std::cout << table_of(comparison);
  if (!arguments.junit.empty()) write_file(arguments.junit, junit_of(comparison));
  const ExitCode code = comparison.exit_code();
  if (code == ExitCode::passed) return;
  throw Error(code, code == ExitCode::wrong_answer ? "an answer is wrong"
                    : code == ExitCode::regression ? "something is slow or missing"
                                                   : "the strict comparison could not tell");
}

}  // namespace

void add_compare_commands(CLI::App& program) {
  const auto arguments = std::make_shared<CompareArguments>();
  const auto add_command = [&](const char* name, const char* description) {
    CLI::App* command = program.add_subcommand(name, description);
    command->add_option("BASELINE_DIR", arguments->baseline, "The baseline's folder")->required();
    command->add_option("NEW_DIR", arguments->results, "Folders or files of new records")
        ->required();
    return command;
  };

  CLI::App* compare = add_command("compare", "Checks new answers and rates against a baseline");
  compare->add_option("--junit", arguments->junit, "Also write JUnit XML")->type_name("FILE");
  compare
      ->add_option("--tolerance", arguments->tolerance_percent,
                   "Smaller changes of rate never count")
      ->type_name("PERCENT")
      ->capture_default_str();
  compare->add_flag("--strict", arguments->strict,
                    "Exit with 5 if a case is too noisy or has no baseline");
  compare->callback([arguments] { run_compare(*arguments); });

  CLI::App* accept = add_command("accept", "Makes or extends a baseline with the runs that passed");
  accept->add_flag("--replace", arguments->replace,
                   "Let these runs take the place of the earlier runs of their cases");
  accept->callback([arguments] {
    std::cout << site::accept(arguments->baseline, arguments->results, arguments->replace);
  });
}

}  // namespace runnel::site
