#include "apps/site/commands.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <iostream>
#include <set>

#include "apps/site/compare/baseline.hpp"
#include "apps/site/compare/comparison.hpp"
#include "apps/site/records/printing.hpp"
#include "runnel/support/files/output_file.hpp"
#include "runnel/support/files/text.hpp"

namespace runnel::site {
namespace {

struct CompareArguments {
  std::string baseline;
  std::vector<std::string> results;
  std::vector<std::string> cases;
  std::vector<std::string> except;
  std::string kernels;
  std::string junit;
  std::string prometheus;
  std::string failed_nodes;
  double tolerance_percent = 100 * CompareOptions().tolerance;
  bool strict = false;
  bool by_node = false;
  bool replace = false;

  std::vector<std::string> outputs() const {
    std::vector<std::string> files{junit, prometheus, failed_nodes};
    files.erase(std::remove(files.begin(), files.end(), ""), files.end());
    return files;
  }
};

/// A name that has a bracket or a star in it still matches itself.
bool matches(const std::string& pattern, const std::string& name) {
  return pattern == name || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

/// A misspelt name must not pass for a comparison that found nothing wrong.
void keep_chosen(const CompareArguments& arguments, RunsBySeries& baseline, RunsBySeries& fresh) {
  std::set<std::string> known;
  std::set<std::string> unused(arguments.cases.begin(), arguments.cases.end());
  for (RunsBySeries* side : {&baseline, &fresh}) {
    RunsBySeries chosen;
    for (const auto& [name, runs] : *side) {
      if (!arguments.kernels.empty() && name.kernels != arguments.kernels) continue;
      const auto leaves_it_out = [&name = name](const std::string& pattern) {
        return matches(pattern, name.case_name);
      };
      if (std::any_of(arguments.except.begin(), arguments.except.end(), leaves_it_out)) continue;
      known.insert(name.case_name);
      if (arguments.cases.empty()) chosen[name] = runs;
      for (const std::string& pattern : arguments.cases) {
        if (!matches(pattern, name.case_name)) continue;
        chosen[name] = runs;
        unused.erase(pattern);
      }
    }
    *side = std::move(chosen);
  }
  if (known.empty() && !arguments.except.empty()) throw InputError("--except leaves no case");
  if (known.empty())
    throw InputError("--kernels: no record is of " + arguments.kernels + " kernels");
  if (unused.empty()) return;
  throw InputError(printable(fmt::format("--cases: no case matches '{}'; choose from: {}",
                                         *unused.begin(), fmt::join(known, ", "))));
}

Comparison read_and_compare(const CompareArguments& arguments) {
  Damage to_baseline;
  Damage to_new_records;
  const std::vector<Record> old_records = read_records({arguments.baseline}, to_baseline);
  const std::vector<Record> new_records = read_records(arguments.results, to_new_records);
  for (const std::string& output : arguments.outputs()) {
    refuse_to_replace(old_records, output);
    refuse_to_replace(new_records, output);
  }
  RunsBySeries baseline = baseline_in_force(old_records);
  if (baseline.empty()) {
    throw InputError(to_baseline.empty() ? empty_baseline_message(arguments.baseline)
                                         : damaged_baseline_message(to_baseline));
  }
  RunsBySeries fresh = by_series(new_records);
  keep_chosen(arguments, baseline, fresh);
  Comparison comparison =
      compare(baseline, fresh, {arguments.tolerance_percent / 100, arguments.strict});
  comparison.damage_to_baseline = to_baseline;
  comparison.damage_to_new_records = to_new_records;
  return comparison;
}

std::string cause_of_failure(const Comparison& comparison) {
  const ExitCode code = comparison.exit_code();
  if (code == ExitCode::wrong_answer) return "an answer is wrong";
  if (code == ExitCode::regression) return "something is slow or missing";
  if (code == ExitCode::too_noisy) return "the strict comparison could not tell";
  for (const Finding& finding : comparison.findings) {
    if (finding.verdict == Verdict::other_problem && comparison.damage_to_baseline.empty()) {
      return finding.notes.front();
    }
  }
  return damaged_baseline_message(comparison.damage_to_baseline);
}

bool may_hold_records(const std::string& file, const CompareArguments& arguments) {
  std::error_code absent;
  const auto is_it = [&](const std::string& input) {
    return std::filesystem::equivalent(input, file, absent);
  };
  return lower_case(std::filesystem::path(file).extension()) == ".json" ||
         is_it(arguments.baseline) ||
         std::any_of(arguments.results.begin(), arguments.results.end(), is_it);
}

void run_compare(const CompareArguments& arguments) {
  if (!(arguments.tolerance_percent >= 0 && arguments.tolerance_percent < 100)) {
    throw InputError("--tolerance must be a percentage from 0 to under 100");
  }
  const std::vector<std::string> outputs = arguments.outputs();
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    require_writable(*output);
    const auto clashes = [&](const std::string& other) {
      return !is_stream(other) && is_same_file(other, *output);
    };
    if (std::any_of(outputs.begin(), output, clashes))
      throw InputError(*output + " is named for two outputs");
  }
  Comparison comparison;
  try {
    comparison = read_and_compare(arguments);
  } catch (const InputError& error) {
    // Neither a CI server nor a dashboard must be left with last night's passes.
    for (const auto& [file, text] : {std::pair{arguments.junit, junit_of(error)},
                                     {arguments.prometheus, prometheus_of(error)}}) {
      if (!file.empty() && !may_hold_records(file, arguments)) write_file(file, text);
    }
    throw;
  }
  std::cout << table_of(comparison, arguments.by_node);
  if (!arguments.junit.empty()) write_file(arguments.junit, junit_of(comparison));
  if (!arguments.prometheus.empty()) write_file(arguments.prometheus, prometheus_of(comparison));
  if (!arguments.failed_nodes.empty())
    write_file(arguments.failed_nodes, failed_nodes_of(comparison) + '\n');
  const ExitCode code = comparison.exit_code();
  if (code != ExitCode::passed) throw Error(code, printable(cause_of_failure(comparison)));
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
  compare->add_option("--cases", arguments->cases, "Only these cases; a name may hold * and ?")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  compare->add_option("--except", arguments->except, "Not these cases, which are named likewise")
      ->type_name("NAME,...")
      ->delimiter(',')
      ->allow_extra_args(false);
  compare->add_option("--kernels", arguments->kernels, "Only the runs of these kernels")
      ->check(CLI::IsMember({"tuned", "portable"}));
  compare->add_flag("--by-node", arguments->by_node, "Also say which nodes passed, and why not");
  compare
      ->add_option("--failed-nodes", arguments->failed_nodes,
                   "Write the failed nodes, for --exclude")
      ->type_name("FILE");
  compare->add_option("--prometheus", arguments->prometheus, "Also write Prometheus's text format")
      ->type_name("FILE");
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
