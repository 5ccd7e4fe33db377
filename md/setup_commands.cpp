#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "md/commands.hpp"
#include "md/velocities.hpp"

namespace runnel::md {
namespace {

constexpr double unbounded = 1e20;

void require_no_box(const ScriptState& state) {
  if (state.has_box()) throw InputError("this command cannot come after create_box");
}

void units(ScriptState& state, Words& words) {
  require_no_box(state);
  System& system = state.system;
  system.units = Units::named(words.choice("the unit style", {"lj", "metal", "real"})).value();
  system.timestep = system.units.default_timestep;
  system.neighbor.skin = system.units.default_skin;
}

void atom_style(ScriptState& /*state*/, Words& words) {
  words.choice("the style", {"atomic", "atomic/kk"});
}

void dimension(ScriptState& /*state*/, Words& words) { words.choice("the dimension", {"3"}); }

void boundary(ScriptState& /*state*/, Words& words) {
  for (int axis = 0; axis < 3; ++axis) words.choice("the boundary", {"p", "pp"});
}

void lattice(ScriptState& state, Words& words) {
  const std::string style = words.choice("the style", {"sc", "bcc", "fcc", "hcp", "diamond"});
  state.lattice = Lattice::named(style, words.positive("the scale"), state.system.units.reduced());
  state.print(fmt::format("Lattice spacing in x,y,z = {:.8g} {:.8g} {:.8g}",
                          state.lattice->spacing(0), state.lattice->spacing(1),
                          state.lattice->spacing(2)));
}

void region(ScriptState& state, Words& words) {
  const std::string name = words.word("the id");
  words.choice("the style", {"block"});
  Box block;
  for (int axis = 0; axis < 3; ++axis) {
    block.low[axis] = words.take("INF") ? -unbounded : words.real("a bound");
    block.high[axis] = words.take("INF") ? unbounded : words.real("a bound");
    if (block.length(axis) < 0) throw InputError("a lower bound is above its upper bound");
  }
  const bool in_cells =
      !words.take("units") || words.choice("units", {"lattice", "box"}) == "lattice";
  for (int axis = 0; in_cells && state.lattice && axis < 3; ++axis) {
    block.low[axis] *= state.lattice->spacing(axis);
    block.high[axis] *= state.lattice->spacing(axis);
  }
  if (!state.regions.insert({name, block}).second)
    throw InputError("region " + name + " already exists");
}

const Box& named_region(const ScriptState& state, Words& words) {
  const std::string name = words.word("the region");
  require(state.regions.count(name) > 0, "region " + name);
  return state.regions.at(name);
}

void create_box(ScriptState& state, Words& words) {
  require_no_box(state);
  const Index types = words.integer("the number of types", 1, most_types);
  const Box& box = named_region(state, words);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.length(axis) <= 0 || box.length(axis) > 1e-6 * unbounded) {
      throw InputError("the box must have a positive, finite length along every axis");
    }
  }
  state.system.box = box;
  state.system.masses.assign(types, 0);
  state.system.pair.given.assign(types, std::vector<std::optional<LennardJones>>(types));
  state.print(
      fmt::format("Created orthogonal box = ({:.8g} {:.8g} {:.8g}) to ({:.8g} {:.8g} {:.8g})\n"
                  "  1 by 1 by 1 MPI processor grid",
                  box.low[0], box.low[1], box.low[2], box.high[0], box.high[1], box.high[2]));
}

void create_atoms(ScriptState& state, Words& words) {
  require(state.has_box(), "create_box");
  System& system = state.system;
  const auto type = static_cast<int>(words.integer("the type", 1, system.types()) - 1);
  const Box everywhere{{-unbounded, -unbounded, -unbounded}, {unbounded, unbounded, unbounded}};
  const Box within = words.choice("the style", {"box", "region"}) == "box"
                         ? everywhere
                         : named_region(state, words);
  require(state.lattice.has_value(), "lattice");

  const double count = state.lattice->count_sites(system.box, within);
  if (static_cast<double>(state.demand.atoms) + count > most_atoms) {
    throw InputError(fmt::format("{:g} atoms are more than the limit of {}", count, most_atoms));
  }
  state.demand.atoms += static_cast<Index>(count);
  if (state.checking() || count == 0) return;
  Atoms& atoms = system.atoms;
  const std::vector<Point> sites = state.lattice->sites(system.box, within);
  atoms.positions.insert(atoms.positions.end(), sites.begin(), sites.end());
  atoms.velocities.resize(atoms.positions.size());
  atoms.types.resize(atoms.positions.size(), type);
  state.print(fmt::format("Created {} atoms", sites.size()));
}

void mass(ScriptState& state, Words& words) {
  require(state.has_box(), "create_box");
  auto& masses = state.system.masses;
  const Range types = words.types(state.system.types());
  std::fill(masses.begin() + types.begin, masses.begin() + types.end, words.positive("the mass"));
}

void velocity(ScriptState& state, Words& words) {
  words.choice("the group", {"all"});
  words.choice("the style", {"create"});
  VelocitySettings settings;
  settings.temperature = words.non_negative("the temperature");
  settings.seed =
      static_cast<int>(words.integer("the seed", 1, std::numeric_limits<int>::max() - 1));
  while (!words.done()) {
    const std::string keyword = words.choice("the keyword", {"loop", "dist", "mom", "rot", "sum"});
    if (keyword == "loop") {
      settings.seed_by_position = words.choice("loop", {"all", "geom"}) == "geom";
    } else if (keyword == "dist") {
      settings.gaussian = words.choice("dist", {"uniform", "gaussian"}) == "gaussian";
    } else if (keyword == "mom") {
      settings.zero_momentum = words.yes_or_no("mom");
    } else {
      words.choice(keyword, {"no"});
    }
  }
  require(state.demand.atoms > 1, "creating two or more atoms");
  require_masses(state);
  if (!state.checking()) create_velocities(state.system, settings);
}

}  // namespace

void require_masses(const ScriptState& state) {
  for (int type = 0; type < state.system.types(); ++type) {
    require(state.system.masses[type] > 0, fmt::format("the mass of type {}", type + 1));
  }
}

Commands setup_commands() {
  return {{"units", units},           {"atom_style", atom_style},     {"dimension", dimension},
          {"boundary", boundary},     {"lattice", lattice},           {"region", region},
          {"create_box", create_box}, {"create_atoms", create_atoms}, {"mass", mass},
          {"velocity", velocity}};
}

}  // namespace runnel::md
