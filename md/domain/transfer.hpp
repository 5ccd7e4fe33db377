// Moving atoms between the System, which every rank has whole, and the ranks' devices.
#pragma once

#include "runnel/md/domain/decomposition.hpp"
#include "runnel/md/integrate/tallies.hpp"
#include "runnel/md/simulation.hpp"

namespace runnel::md::internal {

/// Uploads the atoms in this rank's brick.
Particles upload_atoms(Runtime& runtime, DeviceLane& lane, const System& system,
                       const Decomposition& domains);

Vector<TypeConstants> upload_constants(Runtime& runtime, DeviceLane& lane, const System& system);

/// Collective. Updates every rank's atoms, with the velocities scaled, and gives their forces and
/// energies.
PerAtom download_atoms(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                       const Matrix<double>& forces, const Matrix<double>& tallies,
                       double velocity_factor, Atoms& atoms);

}  // namespace runnel::md::internal
