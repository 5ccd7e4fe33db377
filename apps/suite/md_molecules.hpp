// Data files for the suite's molecular cases. Each is one cell, which the script replicates.
#pragma once

#include <string>

#include "runnel/support/index.hpp"

namespace runnel::apps {

inline constexpr Index atoms_in_water_cell = 648;
inline constexpr Index atoms_in_polymer_cell = 1000;

/// SPC/E molecules on a cubic lattice at water's density, each turned at random.
std::string water_cell();
/// Ten chains of 100 beads at a melt's density, each folded into one plane of a cubic lattice.
std::string polymer_cell();

}  // namespace runnel::apps
