#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "runnel/md/input/lammps/commands/commands.hpp"

namespace runnel::md::internal {
namespace {

constexpr double most_boxes_at_start = 20;

void neighbor(ScriptState& state, Words& words) {
  state.system.neighbor.skin = words.non_negative("the skin");
  words.choice("the style", {"bin", "nsq", "multi"});
}

void neigh_modify(ScriptState& state, Words& words) {
  NeighborSettings& settings = state.system.neighbor;
  while (!words.done()) {
    const std::string keyword =
        words.choice("the keyword", {"every", "delay", "check", "one", "page", "binsize"});
    if (keyword == "every") {
      settings.every = words.integer("every", 1, largest_count);
    } else if (keyword == "delay") {
      settings.delay = words.integer("delay", 0, largest_count);
    } else if (keyword == "check") {
      settings.check = words.yes_or_no("check");
    } else {
      words.non_negative(keyword);  // Lists here size themselves.
    }
  }
}

void timestep(ScriptState& state, Words& words) {
  state.system.timestep = words.positive("the timestep");
}

void reset_timestep(ScriptState& state, Words& words) {
  state.system.step = words.integer("the step", 0, std::numeric_limits<Index>::max() / 2);
}

void run_style(ScriptState& /*state*/, Words& words) { words.style({"verlet"}); }

/// A neighbour takes 2 bytes in a tile, 4 in a long list and 8 in a plain one, and lists have a
/// margin. Tiles serve atoms without bonds, as long as they fit the smallest card.
double bytes_per_neighbor(const System& system, double neighbors) {
  const Box& box = system.box;
  if (system.list_range() > std::min({box.length(0), box.length(1), box.length(2)})) return 10.4;
  if (!system.has_molecules() && neighbors < 250) return 2.6;
  return neighbors < 75 ? 10.4 : 5.2;
}

void add_demands_of_run(ScriptState& state) {
  const System& system = state.system;
  Demand& demand = state.demand;
  ++demand.runs;
  demand.digests.push_back(state.digest);
  const double neighbors = system.mean_neighbors(demand.atoms);
  demand.mean_neighbors = std::max(demand.mean_neighbors, neighbors);
  demand.list_bytes =
      std::max(demand.list_bytes, neighbors * bytes_per_neighbor(system, neighbors));
  if (!system.mesh) return;
  // The choice needs all atoms, and usually comes to a point or two for each.
  const auto& points = system.mesh->points;
  demand.mesh_points = std::max(demand.mesh_points, points ? 1.0 * points->x * points->y * points->z
                                                           : 2 * static_cast<double>(demand.atoms));
}

void run(ScriptState& state, Words& words) {
  const Index steps = words.integer("the number of steps", 0, largest_count);
  words.require_done();
  System& system = state.system;
  require(state.demand.atoms > 0, "creating atoms");
  require_masses(state);
  require_complete_pair_style(state);
  for (int axis = 0; axis < 3; ++axis) {
    if (system.list_range() <= most_boxes_at_start * system.box.length(axis)) continue;
    throw InputError(
        fmt::format("the cutoff reaches across more than {} boxes", most_boxes_at_start));
  }
  require_complete_terms(state);
  prepare_mesh(state);
  prepare_fixes(state);
  add_demands_of_run(state);
  for (auto& [id, dump] : state.output.dumps) dump.group = state.groups.at(dump.group_name);
  if (state.checking()) return state.output.rehearse_run(system, steps);
  state.hooks->run(system, steps, state.output.begin_run(system, *state.hooks));
  keep_state_of_fixes(state);
}

}  // namespace

Commands run_commands() {
  return {{"neighbor", neighbor},   {"neigh_modify", neigh_modify},
          {"timestep", timestep},   {"reset_timestep", reset_timestep},
          {"run_style", run_style}, {"run", run}};
}

}  // namespace runnel::md::internal
