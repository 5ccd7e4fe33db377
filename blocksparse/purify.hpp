// The density matrix of a Hamiltonian, as linear-scaling electronic structure codes compute it.
#pragma once

#include <functional>
#include <optional>

#include "runnel/blocksparse/multiply.hpp"

namespace runnel::blocksparse {

struct PurifyStep {
  int iteration;
  double error;  ///< The root mean square of X^2 - I over its rows, before the step.
  double occupancy;
};

struct PurifyOptions {
  double chemical_potential = 0;
  /// Its filter and kernels apply to every multiply.
  MultiplyOptions multiply;
  int most_iterations = 100;
  std::function<void(const PurifyStep&)> on_step;
};

struct Purified {
  BlockMatrix density;
  int iterations = 0;
  Statistics statistics;  ///< This rank's work alone.
};

/// The projector onto the symmetric matrix's states below the chemical potential, by the
/// Newton-Schulz sign iteration. Collective. It reads the upper triangle alone. The density has the
/// Hamiltonian's distribution, and stores a triangle if that does. `check_density` tells whether it
/// converged.
Purified purify(const ProcessGrid& grid, const BlockMatrix& hamiltonian,
                const PurifyOptions& options);

struct DensityCheck {
  double idempotency;  ///< |P P - P| / |P|, in Frobenius norms.
  double commutator;   ///< |H P - P H| / (|P| times H's infinity norm).
  double tolerance;    ///< It bounds both, and the trace's relative error.
  double trace;
  Index states;  ///< The number expected, or else the whole number nearest to the trace.
  double band_energy;

  bool passed() const;
};

DensityCheck check_density(const ProcessGrid& grid, const BlockMatrix& hamiltonian,
                           const BlockMatrix& density, const MultiplyOptions& options,
                           std::optional<Index> states);

}  // namespace runnel::blocksparse
