#pragma once

#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {

/// fix nvt, with the chain's state on the device, so that a step needs no wait. Velocities are not
/// scaled in a pass of their own: whoever reads them next applies the factor that they are
/// velocity_scale.
class Thermostat {
 public:
  struct State {
    double velocity_scale = 1;
    double kinetic = 0;  ///< The sum of m v^2 as an energy, with the velocity_scale factor applied.
    double rates[NoseHoover::longest_chain + 1] = {};
    double accelerations[NoseHoover::longest_chain] = {};
  };

  /// Without fix nvt it does nothing, and the factor stays 1.
  Thermostat(const ProcessGrid& ranks, DeviceLane lane, const System& system, int steps);

  bool active() const { return system_.thermostat.has_value(); }

  /// Collective, after the step's last kick. It measures the temperature, and except at step 0
  /// advances the chain by half a step.
  void end_step(int step, const Particles& particles, const Vector<TypeConstants>& constants);
  /// Advances the chain by the next step's first half, then kicks and drifts the atoms.
  void begin_step_after(int step, const Particles& particles, const VerletArgument& verlet);

  /// It waits if the thermostat is active.
  State state();

 private:
  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const System& system_;
  int steps_;
  Vector<State> state_;
  Matrix<double> parts_;
};

}  // namespace runnel::md::internal
