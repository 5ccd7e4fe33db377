#include "runnel/md/output/run_output.hpp"

#include <fmt/printf.h>

#include <algorithm>
#include <utility>

#include "runnel/md/model/expression.hpp"

namespace runnel::md::internal {
namespace {

bool is_variable(const std::string& column) { return variable_named_by(column).has_value(); }

bool is_count(const std::string& column) {
  return !is_variable(column) && thermo_keyword(column).kind == ThermoKeyword::count;
}

}  // namespace

double RunOutput::value_of(const std::string& keyword, const System& system, Index atoms) const {
  const ThermoKeyword& known = thermo_keyword(keyword);
  if (known.kind >= ThermoKeyword::measured && !latest_)
    throw InputError("'" + keyword + "' has no value before a run");
  const double value =
      known.value({system, latest_.value_or(Thermo()), static_cast<double>(atoms)});
  const bool per_atom =
      known.kind == ThermoKeyword::energy && thermo.per_atom.value_or(system.units.reduced());
  return per_atom ? value / static_cast<double>(atoms) : value;
}

std::string RunOutput::header() const {
  std::string line;
  for (const std::string& column : thermo.columns) {
    line += fmt::format("{:^{}} ", is_variable(column) ? column : thermo_keyword(column).heading,
                        is_count(column) ? 11 : 14);
  }
  line.pop_back();
  return line;
}

std::string RunOutput::row(const System& system) const {
  std::string line;
  for (const std::string& column : thermo.columns) {
    const double value = is_variable(column) ? variable_value(column)
                                             : value_of(column, system, system.atoms.size());
    line += is_count(column) ? fmt::format("{:>10.0f}  ", value)
                             : fmt::sprintf(thermo.format, value) + ' ';
  }
  line.pop_back();
  return line;
}

RunOptions RunOutput::begin_run(const System& system, const Hooks& hooks) {
  hooks.print(header());
  // A dump may write no frame, and an earlier job's must not pass for its own.
  const auto nothing = [] { return std::string(); };
  for (auto& [id, dump] : dumps) {
    if (std::exchange(dump.has_begun, true) || dump.appends || dump.has_a_file_a_step()) continue;
    hooks.write(dump.file, nothing, Writing::replace);
  }
  RunOptions options;
  options.on_thermo = [this, &system, &hooks](const Thermo& measured) {
    latest_ = measured;
    hooks.print(row(system));
  };
  options.wants_snapshot = [this](Index step) {
    return std::any_of(dumps.begin(), dumps.end(),
                       [&](const auto& dump) { return dump.second.is_due(step); });
  };
  options.on_snapshot = [this, &system, &hooks](const PerAtom& computed) {
    for (auto& entry : dumps) {
      Dump& dump = entry.second;
      if (!dump.is_due(system.step)) continue;
      hooks.write(
          with_step(dump.file, system.step), [&] { return dump.snapshot(system, computed); },
          dump.appends || !dump.has_a_file_a_step() ? Writing::append : Writing::replace);
      dump.last_step = system.step;
    }
  };
  return options;
}

void RunOutput::rehearse_run(System& system, Index steps) {
  // Stand-ins with the usual signs, since commands check their arguments' ranges. Each run is
  // warmer than the last, so that a difference between two is not zero. They reach the digests
  // in stored records, so keep them as they are.
  const double warmth = latest_ ? latest_->temperature + 0.1 : 1.1;
  latest_ =
      Thermo{warmth, -13 / warmth, -1.7, 1.9 * warmth, {2.3, 2.9, 3.1, 3.7, 4.1, 4.3}, steps, 4.7};
  system.step += steps;
  system.time += static_cast<double>(steps) * system.timestep;
  for (const std::string& column : thermo.columns) {
    if (is_variable(column)) variable_value(column);
  }
}

}  // namespace runnel::md::internal
