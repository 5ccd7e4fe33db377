// Model Hamiltonians of boxes of molecules, whose coupling decays with distance.
#pragma once

#include <string>

#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse::internal {

/// A periodic box at the density of water. Its spectrum has a gap around zero.
struct Preset {
  static constexpr int occupied_levels_per_molecule = 4;
  static constexpr double usual_filter_eps = 1e-6;
  static constexpr Index most_molecules = 10'000'000;

  std::vector<int> block_sizes_of_molecule;
  Index molecules;
  /// Whether ranks get neighbouring molecules, and not the library's own distribution.
  bool is_spatial = true;

  std::vector<int> block_sizes() const;
};

std::vector<std::string> preset_names();
/// Throws InputError for a name that is not among them.
Preset find_preset(const std::string& name, Index molecules);

/// This rank's part of the symmetric matrix. It does not depend on the grid.
HostBlockMatrix hamiltonian_part(const ProcessGrid& grid, const Preset& preset);

/// Estimates the memory for squaring the matrix.
Footprint footprint_of(const Preset& preset, double filter_eps);

}  // namespace runnel::blocksparse::internal
