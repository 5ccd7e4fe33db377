// Moving a system to the device at the start of a run, and back at its end.
#pragma once

#include <numeric>

#include "md/pair_lj_cut.hpp"
#include "md/simulation.hpp"
#include "md/verlet.hpp"

namespace runnel::md {

inline Particles upload_atoms(Runtime& runtime, DeviceLane& lane, const Atoms& atoms) {
  Particles particles(runtime, atoms.size());
  std::vector<double> values(atoms.size());
  const auto upload_points = [&](const std::vector<Point>& points, const Matrix<double>& to) {
    for (int axis = 0; axis < 3; ++axis) {
      for (Index atom = 0; atom < atoms.size(); ++atom) values[atom] = points[atom][axis];
      lane.upload(values, to.column(axis));
    }
  };
  upload_points(atoms.positions, particles.positions);
  upload_points(atoms.velocities, particles.velocities);
  std::vector<int> ids(atoms.size());
  std::iota(ids.begin(), ids.end(), 0);
  lane.upload(ids, particles.ids);
  lane.upload(atoms.types, particles.types);
  return particles;
}

/// Updates the atoms, and returns their tallied forces and energies.
inline PerAtom download_atoms(DeviceLane& lane, const Particles& particles,
                              const Matrix<double>& tallies, Atoms& atoms) {
  const std::vector<int> ids = lane.download(particles.ids);
  const auto download_points = [&](const Matrix<double>& from, std::vector<Point>& points) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> values = lane.download(from.column(axis));
      for (std::size_t i = 0; i < ids.size(); ++i) points[ids[i]][axis] = values[i];
    }
  };
  PerAtom results{std::vector<Point>(ids.size()), std::vector<double>(ids.size())};
  download_points(particles.positions, atoms.positions);
  download_points(particles.velocities, atoms.velocities);
  download_points(tallies, results.forces);
  const std::vector<double> energies = lane.download(tallies.column(twice_energy));
  for (std::size_t i = 0; i < ids.size(); ++i) results.energies[ids[i]] = energies[i] / 2;
  return results;
}

inline Vector<TypeConstants> upload_constants(Runtime& runtime, DeviceLane& lane,
                                              const System& system) {
  std::vector<TypeConstants> constants;
  for (const double mass : system.masses) {
    constants.push_back({mass, system.timestep / 2 / system.units.mv2_to_energy / mass});
  }
  return runtime.vector_from("type constants", constants, lane);
}

inline Matrix<LjCoefficients> upload_coefficients(Runtime& runtime, DeviceLane& lane,
                                                  const System& system) {
  std::vector<LjCoefficients> values;
  for (int i = 0; i < system.types(); ++i) {
    for (int j = 0; j < system.types(); ++j) {
      values.push_back(LjCoefficients::of(system.pair.between(i, j), system.pair.shift));
    }
  }
  auto coefficients =
      runtime.matrix<LjCoefficients>("pair coefficients", system.types(), system.types());
  lane.upload(values, coefficients);
  return coefficients;
}

}  // namespace runnel::md
