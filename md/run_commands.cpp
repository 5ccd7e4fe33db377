#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "md/commands.hpp"

namespace runnel::md {
namespace {

constexpr Index largest_count = std::numeric_limits<int>::max() - 1;
constexpr double most_boxes_in_range = 20;

/// Accelerator suffixes choose among LAMMPS's implementations of one style.
void require_style(Words& words, const std::string& style) {
  for (const char* suffix : {"/kk", "/gpu", "/omp", "/opt"}) {
    if (words.take(style + suffix)) return;
  }
  words.choice("the style", {style});
}

void pair_style(ScriptState& state, Words& words) {
  require_style(words, "lj/cut");
  PairSettings& pair = state.system.pair;
  pair.default_cutoff = words.positive("the cutoff");
  for (auto& row : pair.given) {
    for (auto& coefficients : row) {
      if (coefficients) coefficients->cutoff = pair.default_cutoff;
    }
  }
}

void pair_coeff(ScriptState& state, Words& words) {
  PairSettings& pair = state.system.pair;
  require(state.has_box(), "create_box");
  require(pair.default_cutoff > 0, "pair_style");
  Range first = words.types(state.system.types());
  Range second = words.types(state.system.types());
  if (first.size() == 1 && second.size() == 1 && first.begin > second.begin)
    std::swap(first, second);
  if (first.begin >= second.end) throw InputError("the first type must not be above the second");
  const LennardJones coefficients{
      words.real("epsilon"), words.non_negative("sigma"),
      words.done() ? pair.default_cutoff : words.positive("the cutoff")};
  for (Index i = first.begin; i < first.end; ++i) {
    for (Index j = std::max(i, second.begin); j < second.end; ++j) pair.given[i][j] = coefficients;
  }
}

void pair_modify(ScriptState& state, Words& words) {
  PairSettings& pair = state.system.pair;
  require(pair.default_cutoff > 0, "pair_style");
  while (!words.done()) {
    const std::string keyword = words.choice("the keyword", {"mix", "shift", "tail"});
    if (keyword == "shift") {
      pair.shift = words.yes_or_no("shift");
    } else if (keyword == "tail") {
      words.choice("tail", {"no"});
    } else {
      const std::string rule = words.choice("mix", {"geometric", "arithmetic", "sixthpower"});
      pair.mixing = rule == "geometric"    ? Mixing::geometric
                    : rule == "arithmetic" ? Mixing::arithmetic
                                           : Mixing::sixthpower;
    }
  }
}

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

void fix(ScriptState& state, Words& words) {
  const std::string id = words.word("the id");
  words.choice("the group", {"all"});
  require_style(words, "nve");
  if (state.nve_fix.value_or(id) != id) throw InputError("a second fix would move the atoms twice");
  state.nve_fix = id;
}

void unfix(ScriptState& state, Words& words) {
  const std::string id = words.word("the id");
  require(state.nve_fix == id, "fix " + id);
  state.nve_fix.reset();
}

void timestep(ScriptState& state, Words& words) {
  state.system.timestep = words.positive("the timestep");
}

void reset_timestep(ScriptState& state, Words& words) {
  state.system.step = words.integer("the step", 0, std::numeric_limits<Index>::max() / 2);
}

void thermo(ScriptState& state, Words& words) {
  state.system.thermo_interval = words.integer("the interval", 0, largest_count);
}

void thermo_style(ScriptState& /*state*/, Words& words) { words.choice("the style", {"one"}); }

void run_style(ScriptState& /*state*/, Words& words) { require_style(words, "verlet"); }

void run(ScriptState& state, Words& words) {
  const Index steps = words.integer("the number of steps", 0, largest_count);
  words.require_done();
  System& system = state.system;
  require(state.demand.atoms > 0, "creating atoms");
  require_masses(state);
  for (int type = 0; type < system.types(); ++type) {
    require(system.pair.given[type][type].has_value(), fmt::format("pair_coeff {0} {0}", type + 1));
  }
  for (int axis = 0; axis < 3; ++axis) {
    if (system.list_range() <= most_boxes_in_range * system.box.length(axis)) continue;
    throw InputError(
        fmt::format("the cutoff reaches across more than {} boxes", most_boxes_in_range));
  }
  ++state.demand.runs;
  state.demand.mean_neighbors =
      std::max(state.demand.mean_neighbors, system.mean_neighbors(state.demand.atoms));
  system.integrate = state.nve_fix.has_value();
  if (!state.checking()) state.hooks->run(system, steps);
}

}  // namespace

Commands run_commands() {
  return {{"pair_style", pair_style},
          {"pair_coeff", pair_coeff},
          {"pair_modify", pair_modify},
          {"neighbor", neighbor},
          {"neigh_modify", neigh_modify},
          {"fix", fix},
          {"unfix", unfix},
          {"timestep", timestep},
          {"reset_timestep", reset_timestep},
          {"thermo", thermo},
          {"thermo_style", thermo_style},
          {"run_style", run_style},
          {"run", run}};
}

}  // namespace runnel::md
