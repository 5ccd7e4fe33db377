#pragma once

#include <cstddef>
#include <functional>

#include "core/runtime.hpp"
#include "md/system.hpp"

namespace runnel::md {

/// Totals over the system, in its units.
struct Thermo {
  Index step = 0;
  double temperature = 0;
  double pair_energy = 0;
  double kinetic_energy = 0;
  double pressure = 0;
};

/// In the order of the atoms' ids.
struct PerAtom {
  std::vector<Point> forces;
  std::vector<double> energies;
};

struct RunOptions {
  /// Lowers the shared memory that a tile may use below the card's.
  std::size_t shared_bytes_cap = SIZE_MAX;
  std::function<void(const Thermo&)> on_thermo;
};

struct RunResult {
  double loop_seconds = 0;  ///< As in LAMMPS, without the set-up and the first forces.
  Index neighbor_builds = 0;
  Index dangerous_builds = 0;
  bool used_tiles = false;  ///< Otherwise the last list was the one in global memory.
  Thermo last_thermo;
  PerAtom final_state;  ///< From a fresh neighbour list.
};

/// Advances the system. Throws WrongAnswer, with the step and the atom, for a NaN or a lost atom.
RunResult run(Runtime& runtime, System& system, Index steps, const RunOptions& options = {});

}  // namespace runnel::md
