#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md {

struct VelocitySettings {
  double temperature = 0;
  int seed = 1;
  bool seed_by_position = false;  ///< True under `loop geom`; else one stream serves all.
  bool gaussian = false;
  bool zero_momentum = true;
  Group group{};
};

/// `velocity create`, with the numbers that LAMMPS draws on one rank.
void create_velocities(System& system, const VelocitySettings& settings);

}  // namespace runnel::md
