// Velocity Verlet, applied by the thread that has just summed an atom's force. The force then
// never goes to memory, and a step is one kernel.
#pragma once

#include "md/particles.hpp"

namespace runnel::md {

/// The columns of the per-atom results, which only steps that print need.
enum Tally { force_x, force_y, force_z, twice_energy, twice_virial, mass_v2, tally_columns };

struct ForceSum {
  Vec3 force{};
  double energy = 0;  ///< This and the virial count each pair in full, so twice in all.
  double virial = 0;
};

struct Stage {
  int step;            ///< Within the run.
  bool finishes_step;  ///< The half kick that ends this step.
  bool begins_next;    ///< The next step's half kick and drift.
  bool tallies;
};

struct TypeConstants {
  double mass;
  double half_kick;  ///< The change of velocity for a unit force.
};

struct Verlet {
  MatrixView<const double> positions;
  MatrixView<double> next_positions;
  MatrixView<double> velocities;
  MatrixView<const double> listed_positions;  ///< Empty unless the skin is checked.
  MatrixView<double> tallies;
  VectorView<const int> ids;
  VectorView<const int> types;
  VectorView<const TypeConstants> constants;
  VectorView<Signals> signals;
  Vec3 box;
  double timestep;
  double half_skin_squared;
  Stage stage;

  template <bool Tallies>
  KOKKOS_INLINE_FUNCTION void advance(int atom, int type, Vec3 position,
                                      const ForceSum& sum) const {
    const Vec3 kick = sum.force * constants(type).half_kick;
    Vec3 velocity = load(velocities, atom);
    if (stage.finishes_step) velocity = velocity + kick;
    if constexpr (Tallies) {
      store(tallies, atom, sum.force);
      tallies(atom, twice_energy) = sum.energy;
      tallies(atom, twice_virial) = sum.virial;
      tallies(atom, mass_v2) = constants(type).mass * velocity.squared();
    }
    // Each comparison is false for NaN.
    bool sound = (velocity + kick).squared() < HUGE_VAL;
    if (stage.begins_next) {
      velocity = velocity + kick;
      const Vec3 drift = velocity * timestep;
      sound = fabs(drift.x) < box.x && fabs(drift.y) < box.y && fabs(drift.z) < box.z;
      store(next_positions, atom, position + drift);
      if (rows_of(listed_positions) > 0 &&
          (position + drift - load(listed_positions, atom)).squared() > half_skin_squared) {
        signals(0).stale_at_step = stage.step + 1;
      }
    }
    store(velocities, atom, velocity);
    if (!sound) signals(0).report_fault(stage.step, ids(atom));
  }
};

}  // namespace runnel::md
