// The mesh for long-range Coulomb forces: particle-particle particle-mesh Ewald.
#pragma once

#include <optional>

#include "runnel/md/model/geometry.hpp"

namespace runnel::md {

struct System;

inline constexpr int lowest_mesh_order = 2;
inline constexpr int highest_mesh_order = 7;
inline constexpr Index most_mesh_points = 500'000'000;

struct MeshChoice {
  Int3 points{};
  double splitting = 0;    ///< Ewald's parameter, which LAMMPS calls the G vector.
  double force_error = 0;  ///< An estimate of the root mean square, from both sums.
};

struct MeshSettings {
  /// The error in a force, over the force between two unit charges at unit distance.
  double accuracy = 1e-4;
  int order = 5;  ///< The points along each axis that share a charge.
  std::optional<Int3> points{};
  std::optional<double> splitting{};
  MeshChoice chosen{};  ///< Each run sets it.
};

/// Fills in what the system's settings leave open, as LAMMPS does. Throws InputError if no atom has
/// a charge, or if the accuracy cannot be reached.
MeshChoice choose_mesh(const System& system);

namespace internal {

/// The error of the chosen mesh in the system's present box, which a barostat may have changed.
double estimate_force_error(const System& system);

}  // namespace internal

}  // namespace runnel::md
