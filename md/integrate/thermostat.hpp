#pragma once

#include "runnel/md/integrate/tallies.hpp"

namespace runnel::md::internal {

/// fix nvt, with the chain's state on the device, so that a step needs no wait. Velocities are not
/// scaled in a pass of their own: whoever reads them next applies `velocity_scale`.
class Thermostat {
 public:
  struct State {
    double velocity_scale = 1;
    double kinetic = 0;  ///< The sum of m v^2 as an energy, after that scaling.
    double rates[NoseHoover::longest_chain + 1] = {};
    double accelerations[NoseHoover::longest_chain] = {};
  };

  /// Without fix nvt it is not active, and the scale stays 1.
  Thermostat(const ProcessGrid& ranks, DeviceLane lane, const System& system, int steps);

  bool active() const { return system_.thermostat.has_value(); }

  /// Collective. Measures the temperature after the final kick, and then, except at step 0,
  /// advances the chain by half a step.
  void end_step(int step, const Particles& particles, const Vector<TypeConstants>& constants);
  /// Advances the chain by the step's first half.
  void begin_step(int step);

  /// Waits for the state if the thermostat is active.
  State state();
  const Vector<State>& on_device() const { return state_; }

 private:
  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const System& system_;
  int steps_;
  Vector<State> state_;
  Matrix<double> parts_;
};

/// Scales the velocities, then kicks and drifts the atoms, where the force kernel has not done so.
void initial_integrate(DeviceContext& device, MatrixView<const double> positions,
                       VectorView<const Thermostat::State> state, Verlet verlet);

}  // namespace runnel::md::internal
