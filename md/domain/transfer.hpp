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

/// Collective. Updates every rank's atoms.
void download_atoms(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                    Atoms& atoms);

/// The own atoms' rows. A system without a mesh, or without terms, has none in those two.
struct DeviceResults {
  Matrix<double> forces;
  Matrix<double> mesh_forces;
  Matrix<double> pair_tallies;
  Matrix<double> bonded_tallies;
};

/// Collective. Gives every rank all atoms' forces and energies.
PerAtom download_results(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                         const System& system, const DeviceResults& results);

}  // namespace runnel::md::internal
