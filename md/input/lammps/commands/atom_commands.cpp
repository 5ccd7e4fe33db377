#include <fmt/core.h>

#include "runnel/md/input/deletion.hpp"
#include "runnel/md/input/lammps/commands/commands.hpp"
#include "runnel/md/input/random_stream.hpp"

namespace runnel::md::internal {
namespace {

using Place = std::function<void(const Point&, int type)>;

/// `place_all` is not called while the script is only checked.
void add_atoms(ScriptState& state, double count,
               const std::function<void(const Place&)>& place_all) {
  const Census before = state.census;
  state.count(static_cast<double>(before.atoms) + count, before.largest_id + count, before.terms);
  if (state.checking()) return;
  System& system = state.system;
  int id = system.largest_id();
  place_all([&](const Point& position, int type) {
    if (system.share.owns(++id)) {
      system.atoms.append(id, position, type);
    } else {
      ++system.atoms_elsewhere;
    }
  });
  state.print(fmt::format("Created {:.0f} atoms", count));
}

void create_on_lattice(ScriptState& state, int type, const Region& region, Words& words) {
  const Lattice& lattice = state.lattice;
  const Box& box = state.system.box;
  require(lattice.sites_in_cell() > 0, "lattice");
  std::vector<int> types(lattice.sites_in_cell(), type);
  while (const auto keyword = words.keyword({"basis", "units"})) {
    if (keyword == "units") {
      lattice_units(words);  // They have no meaning here.
    } else {
      const Index basis = words.integer("the basis atom", 1, lattice.sites_in_cell());
      types[basis - 1] = words.type(state.system);
    }
  }
  add_atoms(state, lattice.count_sites_in(box, region), [&](const Place& place) {
    lattice.for_each_site(box, region,
                          [&](const Point& site, int basis) { place(site, types[basis]); });
  });
}

void create_single(ScriptState& state, int type, Words& words) {
  const Box& box = state.system.box;
  const Vec3 given = to_vec3(words.point("a coordinate"));
  bool in_lattice_units = true;
  bool wraps = false;
  while (const auto keyword = words.keyword({"units", "remap"})) {
    if (keyword == "units") in_lattice_units = lattice_units(words);
    if (keyword == "remap") wraps = words.yes_or_no("remap");
  }
  Point position = to_point(given.times_each(to_vec3(unit_lengths(state, in_lattice_units))));
  Crossings crossings{};
  if (wraps) box.wrap(position, crossings);
  // As in LAMMPS, none is made outside the box, or on an upper face.
  bool fits = box.contains(position);
  for (int axis = 0; axis < 3; ++axis) fits = fits && position[axis] < box.high[axis];
  add_atoms(state, fits ? 1 : 0, [&](const Place& place) {
    if (fits) place(position, type);
  });
}

void create_at_random(ScriptState& state, int type, Words& words) {
  const Box& box = state.system.box;
  const Index count = words.integer("the number of atoms", 0, most_atoms);
  const auto seed = static_cast<int>(words.integer("the seed", 1, largest_count));
  const Region region = words.take("NULL") ? Region() : named_region(state, words);
  while (words.keyword({"units"})) lattice_units(words);
  region.scatter(std::min<Index>(count, 1), seed, box, [](const Point& /*only a trial*/) {});
  add_atoms(state, static_cast<double>(count), [&](const Place& place) {
    region.scatter(count, seed, box, [&](const Point& position) { place(position, type); });
  });
}

void create_atoms(ScriptState& state, Words& words) {
  require(state.has_box(), "create_box");
  const bool has_no_type = words.take("0");
  if (has_no_type) words.refusals().add("the type 0, which goes with 'mol', is not supported");
  const int type = has_no_type ? 0 : words.type(state.system);
  const std::string style = words.style({"box", "region", "single", "random"});
  if (style == "single") return create_single(state, type, words);
  if (style == "random") return create_at_random(state, type, words);
  create_on_lattice(state, type, style == "box" ? Region() : named_region(state, words), words);
}

Group atoms_in_region(const ScriptState& state, Words& words) {
  const Region& region = named_region(state, words);
  const System& system = state.system;
  return system.atoms_where(
      [&](Index atom) { return region.contains(system.atoms.positions[atom]); });
}

Group overlap(ScriptState& state, Words& words) {
  System& system = state.system;
  const double distance = words.positive("the distance");
  const Group& one = named_group(state, words);
  const Group& other = named_group(state, words);
  if (state.census.terms > 0 || !state.exclusions.empty())
    throw Unsupported("the style 'overlap' is not supported with bonds, or with excluded pairs");
  for (int axis = 0; axis < 3; ++axis) {
    if (system.box.is_periodic(axis) && 2 * distance > system.box.length(axis))
      throw InputError("the distance must be at most half the periodic box");
  }
  system.fit_box();
  return overlapping_atoms(system, distance, one, other);
}

Group whole_molecules_of(const System& system, const Group& group) {
  std::set<int> own;
  for (Index atom = 0; atom < system.atoms.size(); ++atom) {
    if (group.contains(atom)) own.insert(system.topology.molecule_of(atom));
  }
  own.erase(0);
  const std::vector<int> listed = system.share.from_all(std::vector(own.begin(), own.end()));
  const std::set<int> all(listed.begin(), listed.end());
  return system.atoms_where([&](Index atom) {
    return group.contains(atom) || all.count(system.topology.molecule_of(atom)) > 0;
  });
}

void remove_atoms(ScriptState& state, Words& words) {
  require(state.has_box(), "create_box");
  System& system = state.system;
  const std::string style = words.style({"group", "region", "overlap"});
  Group doomed = style == "group"    ? named_group(state, words)
                 : style == "region" ? atoms_in_region(state, words)
                                     : overlap(state, words);
  bool compresses = true;
  while (const auto keyword = words.keyword({"compress", "bond", "mol"})) {
    const bool is_chosen = words.yes_or_no(*keyword);  // Terms always go with their atoms.
    if (keyword == "compress") compresses = is_chosen;
    if (keyword == "mol" && is_chosen) doomed = whole_molecules_of(system, doomed);
  }
  if (state.checking() && (!state.has_all_atoms() || state.demand.runs > 0)) {
    state.is_uncertain = true;
    return state.forget_atoms();
  }
  const Index before = system.atom_count();
  delete_atoms(system, doomed, compresses && !system.allows(TermKind::bond));
  state.count_what_is_held();
  state.print(fmt::format("Deleted {} atoms, new total = {}", before - system.atom_count(),
                          system.atom_count()));
}

Group atoms_to_set(const ScriptState& state, Words& words) {
  const System& system = state.system;
  const std::string style = words.style({"atom", "type", "mol", "group", "region"});
  if (style == "group") return named_group(state, words);
  if (style == "region") return atoms_in_region(state, words);
  require(style != "mol" || system.allows(TermKind::bond), "an atom_style with molecules");
  const Range range = style == "type"
                          ? words.types(system)
                          : words.range("the ids", style == "mol" ? 0 : 1, largest_count + 1);
  return system.atoms_where([&](Index atom) {
    const int value = style == "type"   ? system.atoms.types[atom]
                      : style == "atom" ? system.atoms.ids[atom]
                                        : system.topology.molecule_of(atom);
    return value >= range.begin && value < range.end;
  });
}

std::function<void(Index atom)> setter_for(const std::string& keyword, System& system,
                                           Words& words) {
  Atoms& atoms = system.atoms;
  if (keyword == "type")
    return [&, type = words.type(system)](Index atom) { atoms.types[atom] = type; };
  if (keyword == "type/fraction") {
    const int type = words.type(system);
    const double fraction = words.non_negative("the fraction");
    const auto seed = static_cast<int>(words.integer("the seed", 1, largest_count));
    if (fraction > 1) throw InputError("the fraction must be at most 1");
    return [=, &atoms](Index atom) {
      if (stream_at(atoms.positions[atom], seed).uniform() <= fraction) atoms.types[atom] = type;
    };
  }
  if (keyword == "mol") {
    require(system.allows(TermKind::bond), "an atom_style with molecules");
    std::vector<int>& molecules = system.topology.molecules;
    molecules.resize(atoms.size());
    const auto molecule = static_cast<int>(words.integer("the molecule", 0, largest_count));
    return [&molecules, molecule](Index atom) { molecules[atom] = molecule; };
  }
  const double value = words.real(keyword == "charge" ? "the charge" : keyword);
  if (keyword == "charge") {
    require(system.has_charges, "atom_style charge");
    return [&atoms, value](Index atom) { atoms.charges[atom] = value; };
  }
  const int axis = keyword.back() - 'x';
  if (keyword[0] == 'v') return [=, &atoms](Index atom) { atoms.velocities[atom][axis] = value; };
  return [=, &atoms, &box = system.box](Index atom) {
    atoms.positions[atom][axis] = value;
    box.wrap(atoms.positions[atom], atoms.crossings[atom]);
  };
}

void set(ScriptState& state, Words& words) {
  require(state.has_box(), "create_box");
  const Group chosen = atoms_to_set(state, words);
  if (words.done()) throw InputError("the keyword is missing");
  while (const auto keyword = words.keyword(
             {"type", "type/fraction", "mol", "charge", "x", "y", "z", "vx", "vy", "vz"})) {
    if (keyword == "type/fraction" && state.demand.runs > 0) state.lose_reproducibility();
    const auto change = setter_for(*keyword, state.system, words);
    for (Index atom = 0; atom < state.system.atoms.size(); ++atom) {
      if (chosen.contains(atom)) change(atom);
    }
  }
}

}  // namespace

Commands atom_commands() {
  return {{"create_atoms", create_atoms}, {"delete_atoms", remove_atoms}, {"set", set}};
}

}  // namespace runnel::md::internal
