// What a script builds up on the host, and a run advances.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runnel/md/model/box.hpp"
#include "runnel/md/model/fixes.hpp"
#include "runnel/md/model/force_field/mesh_settings.hpp"
#include "runnel/md/model/force_field/pair_settings.hpp"
#include "runnel/md/model/share.hpp"
#include "runnel/md/model/topology.hpp"

namespace runnel::md {

inline constexpr int most_types = 255;
inline constexpr double longest_box = 1e14;
/// A neighbour list may reach across this many copies of the box.
inline constexpr double most_boxes_in_range = 100;
inline constexpr Index most_atoms = 2'000'000'000;

/// A unit style's constants. They are LAMMPS's to the digit, so that results agree.
struct Units {
  std::string name = "lj";
  double boltzmann = 1;
  double mv2_to_energy = 1;
  double to_pressure = 1;
  double coulomb = 1;
  double to_density = 1;
  double default_timestep = 0.005;
  double default_skin = 0.3;
  double nanoseconds = 0;  ///< The length of one unit of time.

  static std::optional<Units> named(const std::string& name);
  bool reduced() const { return name == "lj"; }
};

/// Atoms are kept in the order of their ids, which are positive and may have gaps. Types count from
/// 0.
struct Atoms {
  std::vector<Point> positions;
  std::vector<Point> velocities;
  std::vector<Crossings> crossings;
  std::vector<int> types;
  std::vector<double> charges;
  std::vector<int> ids;

  Index size() const { return static_cast<Index>(types.size()); }
  Index next_id() const { return ids.empty() ? 1 : Index{ids.back()} + 1; }
  bool have_ascending_ids() const;
  /// The place of the atom that has this id, if there is one.
  std::optional<Index> find(int id) const;
  /// Adds an atom at rest.
  void append(Index id, const Point& position, int type, double charge = 0);
};

struct NeighborSettings {
  double skin = 0.3;
  Index every = 1;
  Index delay = 0;
  bool check = true;
  bool once = false;  ///< Whether a run keeps its first list to the end.
};

/// No atom of the one group has a pair force with any atom of the other.
struct Exclusion {
  Group one;
  Group other;

  bool parts(Index a, Index b) const {
    return (one.contains(a) && other.contains(b)) || (one.contains(b) && other.contains(a));
  }
};
inline constexpr int most_exclusions = 16;

/// In mixed precision, the pairs, the mesh, angles and dihedrals are computed in FP32. Positions,
/// the other terms and the integration stay in FP64.
enum class ForcePrecision { fp64, mixed };
inline std::string name_of(ForcePrecision precision) {
  return precision == ForcePrecision::mixed ? "mixed" : "double";
}

/// Multiple time steps. A slow force acts only at the multiples of its interval, and is then that
/// many times as strong. The mesh's interval must be a multiple of the pairs'.
struct ForceIntervals {
  int pairs = 1;
  int mesh = 1;  ///< A barostat feels the pressure at these steps too.
};

/// By default every rank holds the whole system. Under a `share` of several ranks, each holds the
/// atoms that it owns, their terms, and copies of the atoms and bonds up to three bonds from those.
/// Whatever needs all atoms is then collective.
struct System {
  Units units;
  Box box;
  Atoms atoms;
  std::vector<double> masses;  ///< By type; zero until it is set.
  PairSettings pair;
  NeighborSettings neighbor;
  double timestep = 0.005;
  bool integrate = true;  ///< If false, a run only computes forces, as without a fix.
  std::optional<NoseHoover> thermostat;
  bool has_charges = false;  ///< True under atom_style charge and full.
  Index step = 0;
  double time = 0;
  Index thermo_interval = 0;
  /// How many of `term_kinds` data files have: 1 under atom_style bond, 2 under angle, and 4 under
  /// molecular and full. With any, they also give each atom's molecule.
  int kinds_of_terms = 0;
  Topology topology{};
  double dielectric = 1;
  std::optional<MeshSettings> mesh{};
  /// If there are any, they take the place of `integrate` and `thermostat`. No atom may have two.
  std::vector<Integrator> integrators{};
  std::vector<Langevin> baths{};
  std::vector<MomentumRemoval> momentum_removals{};
  Constraints constraints{};
  Share share{};
  Index atoms_elsewhere = 0;  ///< Those of which this rank has not even a copy.
  ForcePrecision precision = ForcePrecision::fp64;
  ForceIntervals intervals{};
  std::vector<Walls> walls{};
  std::vector<FixedForce> fixed_forces{};
  std::vector<Exclusion> exclusions{};
  /// Whether a run goes on without the atoms that pass a fixed face, unless there are molecules.
  bool drops_lost_atoms = false;
  TypeLabels type_labels{};
  // What a script keeps by name. They follow the atoms when some are removed.
  std::map<std::string, Group> groups{{"all", {}}};
  std::map<std::string, std::vector<Point>> origins{};  ///< That displacements are measured from.

  Index atom_count() const { return atoms.size() + atoms_elsewhere; }
  bool owns(Index atom) const { return share.owns(atoms.ids[atom]); }
  int largest_id() const { return share.most(static_cast<int>(atoms.next_id() - 1)); }
  /// The sum of `term(atom)` over the whole system.
  template <class Term>
  auto sum_over_atoms(const Term& term) const {
    decltype(term(Index{0})) sum{};
    for (Index atom = 0; atom < atoms.size(); ++atom) {
      if (owns(atom)) sum = sum + term(atom);
    }
    return share.sum(sum);
  }
  double mass_within(const Group& group, Index atom) const {
    return group.contains(atom) ? masses[atoms.types[atom]] : 0;
  }
  /// The group's mean of `vector_of(atom)`, weighted by mass.
  template <class VectorOf>
  Vec3 mean_by_mass(const Group& group, const VectorOf& vector_of) const {
    const double mass = sum_over_atoms([&](Index atom) { return mass_within(group, atom); });
    return sum_over_atoms([&](Index atom) { return vector_of(atom) * mass_within(group, atom); }) *
           (mass > 0 ? 1 / mass : 0);
  }
  Vec3 unwrapped(Index atom) const {
    return to_vec3(box.unwrapped(atoms.positions[atom], atoms.crossings[atom]));
  }
  Vec3 centre_of_mass(const Group& group) const {
    return mean_by_mass(group, [&](Index atom) { return unwrapped(atom); });
  }
  /// The group of the atoms for which `is_member(atom)` is true.
  template <class IsMember>
  Group atoms_where(const IsMember& is_member) const {
    std::vector<bool> members(atoms.size());
    for (Index atom = 0; atom < atoms.size(); ++atom) members[atom] = is_member(atom);
    return {members};
  }
  Index count_of(const Group& group) const;
  /// Two bits for each of the `exclusions`: whether the atom is in its one group, and its other.
  std::uint32_t sides_of(Index atom) const;
  double sum_of_squared_charges() const;
  /// The sums of m v v over the group, as energies: xx, yy, zz, xy, xz, yz.
  std::array<double, 6> motion_of(const Group& group) const;
  /// Wraps the atoms into the box, and moves the faces that follow them.
  void fit_box();

  int types() const { return static_cast<int>(masses.size()); }
  /// Sets the number of types, and forgets all masses and coefficients.
  void set_types(int count);
  std::string atom_style() const;
  bool allows(TermKind kind) const { return static_cast<int>(kind) < kinds_of_terms; }
  double coulomb_constant() const { return units.coulomb / dielectric; }
  bool has_barostat() const;
  /// The `integrators`, or the one that `integrate` and `thermostat` describe.
  std::vector<Integrator> acting_integrators() const;
  /// Whether any term or constraint ties atoms together.
  bool has_molecules() const;
  double list_range() const { return pair.longest_cutoff() + neighbor.skin; }
  /// The box that a run cuts into cells. Along an axis that is not periodic it has so much vacuum
  /// that no atom meets a copy of another.
  Box periodic_box() const;
  /// The length of a neighbour list if that many atoms filled the box evenly.
  double mean_neighbors(Index count) const;
  /// The degrees of freedom, without the three of the centre of mass and the constrained ones.
  double freedom(const Group& group = {}) const;
  double temperature(double sum_mv2, const Group& group = {}) const;
  /// Throws UsageError, naming what a run would lack.
  void require_complete() const;
};

/// The ranks along each axis that give bricks the least surface.
Int3 processor_grid(const Box& box, int ranks);

}  // namespace runnel::md
