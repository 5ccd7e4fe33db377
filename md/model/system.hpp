// What a script builds up on the host, and a run advances.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runnel/md/model/geometry.hpp"
#include "runnel/md/model/pair_settings.hpp"

namespace runnel::md {

using Point = std::array<double, 3>;
/// How often an atom has left the box along each axis: LAMMPS's image flags.
using Crossings = std::array<std::int16_t, 3>;

inline constexpr int most_types = 255;
inline constexpr double longest_box = 1e14;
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

/// An orthogonal box. The system's own is periodic along every axis.
struct Box {
  Point low{};
  Point high{};

  double length(int axis) const { return high[axis] - low[axis]; }
  double volume() const { return length(0) * length(1) * length(2); }

  void wrap(Point& position, Crossings& crossings) const;
  Point unwrapped(const Point& position, const Crossings& crossings) const;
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
  /// Adds an atom at rest.
  void append(Index id, const Point& position, int type, double charge = 0);
};

/// fix nvt: a Nose-Hoover chain. Its target moves from the one temperature to the other in each
/// run.
struct NoseHoover {
  static constexpr int longest_chain = 10;

  double start_temperature = 0;
  double stop_temperature = 0;
  double period = 0;
  int chain_length = 3;
  int substeps = 1;
  double drag = 0;
  std::array<double, longest_chain> rates{};  ///< A run leaves them for the next to start from.
};

struct NeighborSettings {
  double skin = 0.3;
  Index every = 1;
  Index delay = 0;
  bool check = true;
};

/// Every rank holds the whole system, and moves its own share of it to the device for a run.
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
  bool has_charges = false;  ///< True under atom_style charge.
  Index step = 0;
  double time = 0;
  Index thermo_interval = 0;

  int types() const { return static_cast<int>(masses.size()); }
  /// Sets the number of types, and forgets all masses and coefficients.
  void set_types(int count);
  std::string atom_style() const { return has_charges ? "charge" : "atomic"; }
  double list_range() const { return pair.longest_cutoff() + neighbor.skin; }
  /// The length of a neighbour list if that many atoms filled the box evenly.
  double mean_neighbors(Index atom_count) const;
  /// The degrees of freedom, without the three of the centre of mass.
  double freedom() const { return static_cast<double>(3 * atoms.size() - 3); }
  double temperature(double sum_mv2) const;
  /// Throws UsageError, naming what a run would lack.
  void require_complete() const;
};

/// The ranks along each axis that give bricks the least surface.
Int3 processor_grid(const Box& box, int ranks);

}  // namespace runnel::md
