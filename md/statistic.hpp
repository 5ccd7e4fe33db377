#pragma once

#include <string>

namespace runnel::md {

/// One number that the devices work out from the atoms of a group, whenever they measure the
/// thermo. That takes microseconds, where a snapshot takes as long as hundreds of steps.
struct Statistic {
  enum Quantity {
    position,
    velocity,
    force,
    potential_energy,  ///< Without the mesh's and the tail's.
    kinetic_energy,
    motion,       ///< m v v as an energy, with its components in the pressure's order.
    displacement  ///< It needs a system that is not divided among ranks.
  };
  /// With no atoms, the least is infinite, and so is the greatest.
  enum Kind { sum, sum_of_squares, least, greatest };

  Kind kind;
  Quantity quantity;
  int component = 0;
  // These name the system's groups.
  std::string group = "all";
  std::string zero_outside = "all";
  /// The system's `origins` that displacements are measured from. An atom that has none has not
  /// moved.
  std::string origins{};
  bool removes_drift = false;  ///< Whether displacements are relative to the centre of mass.

  /// A minimisation has no velocities on the devices.
  bool needs_velocities() const {
    return quantity == velocity || quantity == kinetic_energy || quantity == motion;
  }
};

}  // namespace runnel::md
