#include "apps/site/compare/comparison.hpp"

#include <fmt/format.h>

#include <set>

#include "apps/site/compare/answers.hpp"
#include "apps/site/compare/baseline.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::site {
namespace {

bool share_a_target(const RunsBySeries& baseline, const RunsBySeries& fresh) {
  std::set<std::optional<std::string>> targets;
  for (const auto& [name, runs] : baseline) targets.insert(runs.back()->text("/build/target"));
  return std::any_of(fresh.begin(), fresh.end(), [&](const auto& series) {
    return targets.count(series.second.back()->text("/build/target")) > 0;
  });
}

std::vector<std::string> wrong_answers(const Runs& runs, const AnswerKey& key) {
  constexpr std::size_t most_shown = 5;
  std::vector<std::string> notes;
  std::size_t wrong = 0;
  for (const Record* run : runs) {
    const std::vector<std::string> faults = key.faults_of(*run);
    if (faults.empty() || ++wrong > most_shown) continue;
    const std::string device = run->device_uuid().empty() ? "" : " " + run->device_uuid();
    notes.push_back(fmt::format("on {}{}, in {}:", run->host(), device, run->file()));
    for (const std::string& fault : faults) notes.push_back("  " + fault);
  }
  if (wrong > most_shown) notes.push_back(fmt::format("and in {} more runs", wrong - most_shown));
  return notes;
}

/// For each series, the baseline's runs come first and the new ones second.
using Sides = std::map<SeriesName, std::pair<Runs, Runs>>;

std::map<std::string, Machine> machines_by_platform(const Sides& sides, double tolerance) {
  std::map<std::string, std::vector<std::pair<Runs, Runs>>> timed_cases;
  for (const auto& [name, runs] : sides) {
    auto& cases = timed_cases[name.platform];
    std::pair both{timed(runs.first), timed(runs.second)};
    if (!both.first.empty() && !both.second.empty()) cases.push_back(std::move(both));
  }
  std::map<std::string, Machine> machines;
  for (const auto& [platform, cases] : timed_cases)
    machines[platform] = machine_of(cases, tolerance);
  return machines;
}

Finding judge(const SeriesName& name, const Runs& baseline, const Runs& fresh, const AnswerKey& key,
              double tolerance, Machine machine) {
  Finding finding;
  finding.name = name;
  const Runs before = timed(baseline);
  const Runs after = timed(fresh);
  const Runs passed = those_that(fresh, &Record::passed);
  if (!before.empty()) {
    finding.baseline_rate = median(rates_of(before));
    finding.unit = before.back()->unit();
  }
  finding.software_changes = software_changes(baseline, fresh);
  finding.notes = wrong_answers(fresh, key);
  const bool is_wrong = !finding.notes.empty();
  if (!is_wrong && !after.empty()) {
    finding.new_rate = median(rates_of(after));
    finding.unit = after.back()->unit();
  }

  if (is_wrong) {
    finding.verdict = Verdict::wrong;
  } else if (baseline.empty()) {
    finding.verdict = Verdict::no_baseline;
  } else if (passed.empty() || (after.empty() && !before.empty())) {
    finding.verdict = Verdict::not_run;
  } else if (!before.empty()) {
    finding.judgement = judge_rates(before, after, tolerance, machine);
    finding.verdict = finding.judgement->verdict;
  }

  if (!is_wrong && passed.empty() && !fresh.empty()) {
    finding.notes.emplace_back("it ran with its check turned off, which does not count");
  }
  if (finding.verdict == Verdict::no_baseline && !passed.empty()) {
    const auto other = key.other_platform_of(*passed.back());
    if (other) finding.notes.push_back("its answer agrees with " + *other);
  }
  if (finding.verdict != Verdict::same) {
    const std::vector<std::string> changes = condition_changes(baseline, fresh);
    finding.notes.insert(finding.notes.end(), changes.begin(), changes.end());
  }
  return finding;
}

}  // namespace

Comparison compare(const RunsBySeries& baseline, const RunsBySeries& fresh,
                   const CompareOptions& options) {
  require_same_problems(baseline, fresh);
  Comparison comparison;
  comparison.strict = options.strict;
  comparison.answers_only = !fresh.empty() && !share_a_target(baseline, fresh);

  Sides sides;
  std::set<std::string> cases_run;
  for (const auto& [name, runs] : fresh) {
    sides[name].second = runs;
    cases_run.insert(name.case_name);
  }
  for (const auto& [name, runs] : baseline) {
    // Another back end must answer every case of the baseline, but its rates do not compare.
    const bool is_missing = cases_run.count(name.case_name) == 0 && runs.back()->app() != "probe";
    if (!comparison.answers_only || is_missing) sides[name].first = runs;
  }
  const AnswerKey key(baseline, fresh);
  const auto machines = machines_by_platform(sides, options.tolerance);
  for (const auto& [name, runs] : sides) {
    comparison.findings.push_back(
        judge(name, runs.first, runs.second, key, options.tolerance, machines.at(name.platform)));
  }
  comparison.slow_gpus = find_slow_gpus(fresh);
  if (!comparison.answers_only) comparison.gpus_not_reached = gpus_not_reached(baseline, fresh);
  return comparison;
}

ExitCode Comparison::exit_code_for(Verdict verdict) const {
  if (verdict == Verdict::wrong) return ExitCode::wrong_answer;
  if (verdict == Verdict::slower || verdict == Verdict::not_run) return ExitCode::regression;
  return strict && is_inconclusive(verdict) ? ExitCode::too_noisy : ExitCode::passed;
}

ExitCode Comparison::exit_code() const {
  std::set<ExitCode> codes;
  for (const Finding& finding : findings) codes.insert(exit_code_for(finding.verdict));
  if (!slow_gpus.empty()) codes.insert(ExitCode::regression);
  codes.erase(ExitCode::passed);
  return codes.empty() ? ExitCode::passed : *codes.begin();
}

}  // namespace runnel::site
