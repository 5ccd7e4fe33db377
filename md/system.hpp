// What a script builds up on the host, and a run advances.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/index.hpp"

namespace runnel::md {

using Point = std::array<double, 3>;

inline constexpr int most_types = 255;
inline constexpr Index most_atoms = 2'000'000'000;

/// LAMMPS's constants.
struct Units {
  std::string name = "lj";
  double boltzmann = 1;
  double mv2_to_energy = 1;
  double to_pressure = 1;
  double default_timestep = 0.005;
  double default_skin = 0.3;
  double nanoseconds = 0;  ///< In one unit of time.

  static std::optional<Units> named(const std::string& name);
  bool reduced() const { return name == "lj"; }
};

/// Orthogonal, and periodic when it is the system's.
struct Box {
  Point low{};
  Point high{};

  double length(int axis) const { return high[axis] - low[axis]; }
  double volume() const { return length(0) * length(1) * length(2); }
};

/// In the order of their ids, which count from 1. Types count from 0.
struct Atoms {
  std::vector<Point> positions;
  std::vector<Point> velocities;
  std::vector<int> types;

  Index size() const { return static_cast<Index>(types.size()); }
};

struct LennardJones {
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;

  double energy_at(double distance) const;
};

enum class Mixing { geometric, arithmetic, sixthpower };

/// pair_style lj/cut.
struct PairSettings {
  double default_cutoff = 0;
  Mixing mixing = Mixing::geometric;
  bool shift = false;
  /// given[i][j], for i <= j.
  std::vector<std::vector<std::optional<LennardJones>>> given;

  /// As given, or else mixed from the two types' own, which must have been given.
  LennardJones between(int i, int j) const;
  double longest_cutoff() const;
};

struct NeighborSettings {
  double skin = 0.3;
  Index every = 1;
  Index delay = 0;
  bool check = true;
};

struct System {
  Units units;
  Box box;
  Atoms atoms;
  std::vector<double> masses;  ///< By type; zero until it is set.
  PairSettings pair;
  NeighborSettings neighbor;
  double timestep = 0.005;
  bool integrate = false;  ///< Whether fix nve moves the atoms.
  Index step = 0;
  Index thermo_interval = 0;

  int types() const { return static_cast<int>(masses.size()); }
  double list_range() const { return pair.longest_cutoff() + neighbor.skin; }
  /// At the mean density, for a system of that many atoms.
  double mean_neighbors(Index atom_count) const;
  /// From the sum of m v^2, with three degrees of freedom left out for the centre of mass.
  double temperature(double sum_mv2) const;
};

}  // namespace runnel::md
