#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runnel/md/input/lammps/commands/commands.hpp"
#include "runnel/md/input/lammps/files/restart_file.hpp"
#include "runnel/md/model/removal.hpp"

namespace runnel::md::internal {
namespace {

constexpr double most_boxes_at_start = 20;

void neighbor(ScriptState& state, Words& words) {
  state.system.neighbor.skin = words.non_negative("the skin");
  words.choice("the style", {"bin", "nsq", "multi"});
}

void exclude(ScriptState& state, Words& words) {
  const std::string style = words.style({"type", "group", "none"});
  if (style == "none") return state.exclusions.clear();
  if (state.exclusions.size() == most_exclusions)
    throw InputError(fmt::format("there can be at most {} exclusions", most_exclusions));
  require(state.has_box(), "create_box");
  const auto side = [&]() -> std::function<Group(const System&)> {
    if (style == "group")
      return [name = known_group(state, words)](const System& system) {
        return system.groups.at(name);
      };
    return [type = words.type(state.system)](const System& system) {
      return system.atoms_where([&](Index atom) { return system.atoms.types[atom] == type; });
    };
  };
  state.exclusions.emplace_back([sides = std::array{side(), side()}](const System& system) {
    return Exclusion{sides[0](system), sides[1](system)};
  });
}

void neigh_modify(ScriptState& state, Words& words) {
  NeighborSettings& settings = state.system.neighbor;
  while (const auto keyword = words.keyword(
             {"every", "delay", "check", "once", "exclude", "one", "page", "binsize"})) {
    if (keyword == "every") {
      settings.every = words.integer("every", 1, largest_count);
    } else if (keyword == "delay") {
      settings.delay = words.integer("delay", 0, largest_count);
    } else if (keyword == "check" || keyword == "once") {
      (keyword == "check" ? settings.check : settings.once) = words.yes_or_no(*keyword);
    } else if (keyword == "exclude") {
      exclude(state, words);
    } else {
      words.non_negative(*keyword);  // Lists here size themselves.
    }
  }
}

void timestep(ScriptState& state, Words& words) {
  state.system.timestep = words.positive("the timestep");
}

void reset_timestep(ScriptState& state, Words& words) {
  System& system = state.system;
  const Index step = words.integer("the step", 0, last_step);
  system.time = step < system.step
                    ? 0
                    : system.time + static_cast<double>(step - system.step) * system.timestep;
  system.step = step;
  while (words.keyword({"time"})) system.time = words.real("the time");
}

void run_style(ScriptState& /*state*/, Words& words) { words.style({"verlet"}); }

void min_style(ScriptState& /*state*/, Words& words) { words.style({"cg"}); }

void min_modify(ScriptState& state, Words& words) {
  while (const auto keyword = words.keyword({"dmax", "line", "norm"})) {
    if (keyword == "dmax") state.minimization.longest_move = words.positive("dmax");
    if (keyword == "line") words.choice("line", {"quadratic"});
    if (keyword == "norm") words.choice("norm", {"two"});
  }
}

/// A neighbour takes 2 bytes in a tile, 4 in a long list and 8 in a plain one, and lists have a
/// margin. Quads need as little as a long list once they share most neighbours. Tiles serve atoms
/// without bonds, as long as they fit the smallest card.
double bytes_per_neighbor(const System& system, double neighbors) {
  const Box& box = system.box;
  if (system.list_range() > std::min({box.length(0), box.length(1), box.length(2)})) return 10.4;
  if (!system.has_molecules() && neighbors < 250) return 2.6;
  return neighbors < 75 ? 10.4 : neighbors < 250 ? 7.8 : 5.2;
}

void add_demands_of_run(ScriptState& state, const RunPlan& plan) {
  const System& system = state.system;
  Demand& demand = state.demand;
  ++demand.runs;
  demand.digests.push_back(state.digest);
  const Index atoms = state.census.atoms;
  const double more_skin =
      plan.minimizes ? std::max(state.minimization.least_skin() - system.neighbor.skin, 0.0) : 0;
  const double neighbors =
      system.mean_neighbors(atoms) * std::pow(1 + more_skin / system.list_range(), 3);
  const double bytes_of_a_search = plan.minimizes ? 3 * sizeof(Point) : 0;
  demand.mean_neighbors = std::max(demand.mean_neighbors, neighbors);
  demand.list_bytes = std::max(
      demand.list_bytes, neighbors * bytes_per_neighbor(system, neighbors) + bytes_of_a_search);
  if (!system.mesh) return;
  // The choice needs all atoms, and usually comes to a point or two for each.
  const auto& points = system.mesh->points;
  demand.mesh_points = std::max(demand.mesh_points, points ? 1.0 * points->x * points->y * points->z
                                                           : 2 * static_cast<double>(atoms));
}

void prepare_system(ScriptState& state, const RunPlan& plan) {
  System& system = state.system;
  system.drops_lost_atoms = state.output.thermo.on_lost_atoms != "error";
  // Those that left after the last list must not count among this run's degrees of freedom.
  if (system.drops_lost_atoms && !state.checking() && !system.has_molecules())
    keep_atoms(system, atoms_not_lost(system));
  require((state.checking() ? state.census.atoms : system.atom_count()) > 0, "creating atoms");
  require_masses(state);
  require_complete_pair_style(state);
  const Box box = system.periodic_box();
  for (int axis = 0; axis < 3; ++axis) {
    if (system.list_range() <= most_boxes_at_start * box.length(axis)) continue;
    throw InputError(
        fmt::format("the cutoff reaches across more than {} boxes", most_boxes_at_start));
  }
  if (plan.minimizes && state.minimization.longest_move > system.pair.longest_cutoff())
    throw Unsupported("min_modify dmax must be at most the cutoff");
  require_complete_terms(state);
  prepare_mesh(state);
  prepare_fixes(state, plan);
  system.exclusions.clear();
  for (const ExclusionRule& rule : state.exclusions) system.exclusions.push_back(rule(system));
  // A restart file may have brought origins that no compute has claimed.
  for (auto origins = system.origins.begin(); origins != system.origins.end();) {
    const bool is_claimed = state.output.values.computes.by_id.count(origins->first) > 0;
    origins = is_claimed ? std::next(origins) : system.origins.erase(origins);
  }
}

void pass_over(ScriptState& state, const RunPlan& plan) {
  state.output.plan_run(state.system, state.census.atoms, plan);
  state.output.skip_run(state.system);
  if (plan.minimizes || plan.changes_box || !state.system.box.is_periodic())
    state.is_uncertain = true;
  for (const RestartSeries& series : state.output.restarts) {
    for (const std::string& file : series.files) write_restart_file(state, file);
  }
}

void take_steps(ScriptState& state, RunPlan plan, bool is_brief) {
  System& system = state.system;
  if (system.step > last_step - plan.steps) throw InputError("the step would pass its limit");
  prepare_system(state, plan);
  add_demands_of_run(state, plan);
  const auto balances = [](const ScriptFix& fix) {
    return std::holds_alternative<BalanceFix>(fix.settings);
  };
  plan.changes_box = system.has_barostat() || system.box.follows_atoms() ||
                     std::any_of(state.fixes.begin(), state.fixes.end(), balances);
  if (state.checking()) return pass_over(state, plan);

  state.variables.forgives_arithmetic = true;  // The rehearsal has no results yet.
  state.output.plan_run(system, state.census.atoms, plan);
  state.variables.forgives_arithmetic = false;
  RunOptions options = state.output.begin_run(system, *state.hooks);
  options.is_brief = is_brief;
  if (plan.minimizes) {
    options.minimization = state.minimization;
    options.minimization->is_per_atom = state.output.values.is_per_atom();
  }
  state.hooks->run(system, plan.steps, options);
  keep_state_of_fixes(state);
  state.count_what_is_held();
}

void run(ScriptState& state, Words& words) {
  const Index now = state.system.step;
  Index steps = words.integer("the number of steps", 0, last_step);
  std::optional<Index> start;
  std::optional<Index> stop;
  bool is_up_to = false;
  bool sets_up = true;
  bool sums_up = true;
  while (const auto keyword = words.keyword({"upto", "start", "stop", "pre", "post"})) {
    if (keyword == "upto") is_up_to = true;
    if (keyword == "start" || keyword == "stop")
      (keyword == "start" ? start : stop) = words.integer(*keyword, 0, last_step);
    if (keyword == "pre" || keyword == "post")
      (keyword == "pre" ? sets_up : sums_up) = words.yes_or_no(*keyword);
  }
  words.require_done();
  if (is_up_to) steps -= now;
  Range ramp{start.value_or(now), stop.value_or(now + steps)};
  if (state.checking() && state.is_uncertain) {
    steps = std::max<Index>(steps, 0);
    ramp = {now, now + steps};
  }
  if (steps < 0) throw InputError(fmt::format("the script is already at step {}", now));
  if (steps > largest_count)
    throw InputError(
        fmt::format("the number of steps must be from 0 to {}, not {}", largest_count, steps));
  if (ramp.begin > now || ramp.end < now + steps)
    throw InputError(
        fmt::format("start and stop must enclose the steps {} to {}", now, now + steps));
  take_steps(state, {steps, ramp, false, sets_up || state.demand.runs == 0}, !sums_up);
}

void minimize_energy(ScriptState& state, Words& words) {
  state.minimization.energy_tolerance = words.non_negative("the energy's tolerance");
  state.minimization.force_tolerance = words.non_negative("the force's tolerance");
  const Index steps = words.integer("the number of iterations", 0, largest_count);
  state.minimization.most_evaluations = words.integer("the number of evaluations", 0, last_step);
  words.require_done();
  state.lose_reproducibility();
  take_steps(state, {steps, {state.system.step, state.system.step + steps}, true}, false);
}

}  // namespace

Commands run_commands() {
  return {{"neighbor", neighbor},       {"neigh_modify", neigh_modify},
          {"timestep", timestep},       {"reset_timestep", reset_timestep},
          {"run_style", run_style},     {"run", run},
          {"min_style", min_style},     {"min_modify", min_modify},
          {"minimize", minimize_energy}};
}

}  // namespace runnel::md::internal
