#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "runnel/md/input/lammps/commands/commands.hpp"

namespace runnel::md::internal {
namespace {

constexpr double most_boxes_in_range = 20;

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

NoseHoover nose_hoover(Words& words) {
  NoseHoover chain;
  while (!words.done()) {
    const std::string keyword = words.choice("the keyword", {"temp", "tchain", "tloop", "drag"});
    if (keyword == "temp") {
      chain.start_temperature = words.positive("the first temperature");
      chain.stop_temperature = words.positive("the last temperature");
      chain.period = words.positive("the damping time");
    } else if (keyword == "tchain") {
      chain.chain_length = static_cast<int>(words.integer("tchain", 1, NoseHoover::longest_chain));
    } else if (keyword == "tloop") {
      chain.substeps = static_cast<int>(words.integer("tloop", 1, 1000));
    } else {
      chain.drag = words.non_negative("drag");
    }
  }
  if (chain.period == 0) throw InputError("fix nvt needs 'temp START STOP DAMPING'");
  return chain;
}

void fix(ScriptState& state, Words& words) {
  const std::string id = words.word("the id");
  words.choice("the group", {"all"});
  const auto thermostat =
      words.style({"nve", "nvt"}) == "nvt" ? std::optional(nose_hoover(words)) : std::nullopt;
  if (state.moving_fix.value_or(id) != id)
    throw InputError("a second fix would move the atoms twice");
  state.moving_fix = id;
  state.system.thermostat = thermostat;
}

void unfix(ScriptState& state, Words& words) {
  const std::string id = words.word("the id");
  require(state.moving_fix == id, "fix " + id);
  state.moving_fix.reset();
  state.system.thermostat.reset();
}

void timestep(ScriptState& state, Words& words) {
  state.system.timestep = words.positive("the timestep");
}

void reset_timestep(ScriptState& state, Words& words) {
  state.system.step = words.integer("the step", 0, std::numeric_limits<Index>::max() / 2);
}

void run_style(ScriptState& /*state*/, Words& words) { words.style({"verlet"}); }

void run(ScriptState& state, Words& words) {
  const Index steps = words.integer("the number of steps", 0, largest_count);
  words.require_done();
  System& system = state.system;
  require(state.demand.atoms > 0, "creating atoms");
  require_masses(state);
  require_complete_pair_style(state);
  for (int axis = 0; axis < 3; ++axis) {
    if (system.list_range() <= most_boxes_in_range * system.box.length(axis)) continue;
    throw InputError(
        fmt::format("the cutoff reaches across more than {} boxes", most_boxes_in_range));
  }
  ++state.demand.runs;
  state.demand.digests.push_back(state.digest);
  state.demand.mean_neighbors =
      std::max(state.demand.mean_neighbors, system.mean_neighbors(state.demand.atoms));
  system.integrate = state.moving_fix.has_value();
  if (state.checking()) {
    state.output.rehearse_run(system, steps);
  } else {
    state.hooks->run(system, steps, state.output.begin_run(system, *state.hooks));
  }
}

}  // namespace

Commands run_commands() {
  return {{"neighbor", neighbor},
          {"neigh_modify", neigh_modify},
          {"fix", fix},
          {"unfix", unfix},
          {"timestep", timestep},
          {"reset_timestep", reset_timestep},
          {"run_style", run_style},
          {"run", run}};
}

}  // namespace runnel::md::internal
