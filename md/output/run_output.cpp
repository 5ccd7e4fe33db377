#include "runnel/md/output/run_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runnel/md/model/expression.hpp"
#include "runnel/md/model/refusals.hpp"
#include "runnel/md/output/thermo_table.hpp"

namespace runnel::md::internal {

double RunOutput::value_in_column(const std::string& column, const System& system,
                                  Index atoms) const {
  return variable_named_by(column) ? value_of_formula(column)
                                   : values.value_in_column(column, system, atoms);
}

void RunOutput::plan_run(const System& system, Index atoms, const RunPlan& plan) {
  plan_ = plan;
  first_step_ = system.step;
  first_atoms_ = atoms;
  last_restart_ = system.step;
  table_ = thermo;
  if (thermo.adds_volume && plan.changes_box) table_.columns.emplace_back("vol");
  values.facts = {plan.steps, system.step - plan.ramp.begin, 0, 0, values.facts.lattice_spacing};
  if (values.has_stand_ins) values.take_stand_ins(plan.steps);
  values.begin_run(system, thermo, plan.minimizes, [&] {
    Refusals refusals;
    for (const std::string& column : table_.columns) {
      if (variable_named_by(column) || Reference::in(column) || thermo_keyword(column).is_detail)
        refusals.collect([&] { value_in_column(column, system, atoms); });
    }
    for (const Printout& printout : printouts)
      refusals.collect([&] { substituted(printout.text); });
    refusals.throw_if_any();
  });
  needs_results_ = values.needs_results();
  for (const auto& [id, dump] : dumps) {
    for (const std::string& column : dump.columns) {
      if (values.computes.needs_of_atoms(column, system) == Needs::forces_and_energies)
        needs_results_ = true;
    }
  }
}

void RunOutput::skip_run(System& system) {
  system.step += plan_.steps;
  system.time += static_cast<double>(plan_.steps) * system.timestep;
}

bool RunOutput::has_row_at(Index step, const System& system) const {
  return step == first_step_ || step == first_step_ + plan_.steps ||
         (system.thermo_interval > 0 && step % system.thermo_interval == 0);
}

bool RunOutput::prints(const Printout& printout, Index step) const {
  return !plan_.minimizes && step % printout.interval == 0 &&
         (step > first_step_ || plan_.prints_at_start);
}

bool RunOutput::is_due(const RestartSeries& series, Index step) const {
  return series.interval > 0 && step % series.interval == 0 && last_restart_ != step;
}

bool RunOutput::has_printout_at(Index step) const {
  return std::any_of(printouts.begin(), printouts.end(),
                     [&](const Printout& printout) { return prints(printout, step); });
}

bool RunOutput::has_restart_at(Index step) const {
  return is_due(restarts[0], step) || is_due(restarts[1], step);
}

bool RunOutput::has_file_at(Index step) const {
  return has_restart_at(step) || std::any_of(dumps.begin(), dumps.end(), [&](const auto& dump) {
           return dump.second.is_due(step);
         });
}

void RunOutput::write_files(const System& system, const PerAtom& computed, const Hooks& hooks,
                            bool is_end) {
  const Index step = system.step;
  for (auto& entry : dumps) {
    Dump& dump = entry.second;
    if (is_end ? dump.last_step == step : !dump.is_due(step)) continue;
    const auto frame = [&](const TextSink& sink) {
      dump.write_snapshot(system, computed, values.computes, sink);
    };
    write_through(hooks, system, with_step(dump.file, step), frame,
                  dump.appends || !dump.has_a_file_a_step() ? Writing::append : Writing::replace);
    dump.last_step = step;
  }
  bool has_written = false;
  for (RestartSeries& series : restarts) {
    if (is_end ? series.interval == 0 || last_restart_ == step : !is_due(series, step)) continue;
    write_restart(series.files[series.written++ % series.files.size()]);
    has_written = true;
  }
  if (has_written) last_restart_ = step;
}

void RunOutput::print_lines(const System& system, const Thermo& measured, const Hooks& hooks) {
  for (const Printout& printout : printouts) {
    if (!prints(printout, system.step)) continue;
    const std::string line = substituted(printout.text);
    if (printout.is_on_screen) hooks.print(line);
    if (!printout.file.empty()) write_line(hooks, system, printout.file, line, Writing::append);
  }
  if (!has_row_at(system.step, system) && !measured.ends_early) return;
  const Index atoms = system.atom_count();
  if (atoms < first_atoms_ && table_.on_lost_atoms == "warn" && !std::exchange(has_warned_, true))
    hooks.print(fmt::format("WARNING: Lost atoms: original {} current {}", first_atoms_, atoms));
  if (system.step == first_step_ && !table_.is_multiline) hooks.print(thermo_header(table_));
  hooks.print(thermo_row(
      table_, system.step, measured.elapsed_seconds,
      [&](const std::string& column) { return value_in_column(column, system, atoms); }));
  values.facts.earlier_steps = measured.elapsed_steps;
  values.facts.earlier_seconds = measured.elapsed_seconds;
}

RunOptions RunOutput::begin_run(const System& system, const Hooks& hooks) {
  // A dump may write no frame, and an earlier job's must not pass for its own.
  const auto nothing = [](const TextSink& /*sink*/) {};
  for (auto& [id, dump] : dumps) {
    if (std::exchange(dump.has_begun, true) || dump.appends || dump.has_a_file_a_step()) continue;
    write_through(hooks, system, dump.file, nothing, Writing::replace);
  }
  RunOptions options;
  options.wraps_at_end =
      false;  // The script's next region must find the atoms where LAMMPS has them.
  options.detailed_thermo = values.needs_details();
  options.statistics = values.statistics();
  options.snapshots_have_results = needs_results_;
  options.wants_thermo = [this](Index step) { return has_printout_at(step); };
  // As in LAMMPS, so that a job which reads the file goes on with the same list.
  options.wants_new_list = [this](Index step) { return has_restart_at(step); };
  options.wants_snapshot = [this, &system](Index step) {
    return has_file_at(step) ||
           (values.needs_snapshots() && (has_row_at(step, system) || has_printout_at(step)));
  };
  options.on_snapshot = [this, &system, &hooks](const PerAtom& computed) {
    if (values.needs_snapshots() || plan_.minimizes) values.take(computed);
    write_files(system, computed, hooks, false);
  };
  options.on_thermo = [this, &system, &hooks](const Thermo& measured) {
    values.take(measured, system);
    if (measured.ends_early) write_files(system, values.computed(), hooks, true);
    print_lines(system, measured, hooks);
  };
  return options;
}

}  // namespace runnel::md::internal
