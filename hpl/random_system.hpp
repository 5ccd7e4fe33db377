// HPL's random system, and the check of its solution.
#pragma once

#include <cstdint>
#include <vector>

#include "hpl/lu.hpp"
#include "hpl/refinement.hpp"

namespace runnel::hpl {

/// Element (i, j) of [A b], uniform in [-0.5, 0.5). It depends on nothing but its place, so every
/// grid and block size sees one matrix, and the check can make it again. The mixing is
/// SplitMix64's.
RUNNEL_FUNCTION double random_element(Index i, Index j) {
  std::uint64_t bits = ((static_cast<std::uint64_t>(i) << 32) + j + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53 - 0.5;
}

/// Its calls are collective over the grid, and vectors are whole on every rank.
class RandomSystem {
 public:
  RandomSystem(ProcessGrid grid, Index n);

  const Values& b() const { return b_; }

  /// Fills the solver's matrix.
  template <class Real>
  void generate(Lu<Real>& lu, Index block_size) const;

  /// A x in double precision, with A made afresh.
  Values times(const Values& x) const;

  /// ||Ax - b|| / (eps (||A|| ||x|| + ||b||) N), in the maximum norm. NaN if x is not finite.
  double scaled_residual(const Values& x) const;

 private:
  Values row_sums(const Values& x, bool of_magnitudes) const;

  ProcessGrid grid_;
  Values b_;
  double norm_;
};

/// Solves for one right-hand side on the host, rounded to the solver's precision.
template <class Real>
Values solve(const ProcessGrid& grid, Lu<Real>& lu, const Values& b, bool factor_first);

/// The rate of a large GEMM like the update's, in GFLOP/s, on this rank's device.
double measure_gemm(Runtime& runtime);

}  // namespace runnel::hpl
