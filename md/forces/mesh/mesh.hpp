#pragma once

#include "runnel/md/forces/mesh/slabs.hpp"
#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {

/// Computes the long-range Coulomb forces. Its many short kernels and messages run on a lane of
/// high priority, beside the pair forces.
class MeshForces {
 public:
  MeshForces(const ProcessGrid& ranks, const System& system, const Decomposition& domains);

  /// Collective.
  void compute(const Particles& particles, const Vector<DeviceBox>& box, const StatusBuffer& status,
               int step, Energies energies);

  const Matrix<double>& forces() const { return forces_.matrix(); }
  /// Partial sums of the virial's components, and then of the energy.
  const Matrix<double>& tallies() const { return tallies_; }

 private:
  Runtime& runtime_;
  const System& system_;
  DeviceLane lane_ = runtime_.device_lane("md: mesh", Priority::high);
  Slabs slabs_;
  double scale_;  ///< Of the charges in fixed point.
  Vector<double> influence_ = runtime_.vector<double>("influence", slabs_.charge_spectrum().size());
  bool has_influence_ = false;
  Workspace<double> forces_{runtime_, "mesh forces"};
  Matrix<double> tallies_ = runtime_.matrix<double>("mesh tallies", partial_sums, components + 1);
};

/// The part of the long-range energy that the mesh's sum lacks. It takes away each charge's energy
/// with itself, and adds that of a background which makes the box neutral.
struct MeshConstants {
  explicit MeshConstants(const System& system);
  double energy(double volume) const { return self + background / volume; }

  double self = 0;
  double background = 0;
};

}  // namespace runnel::md::internal
