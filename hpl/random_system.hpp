// HPL's random system, and the check of its solution.
#pragma once

#include <cstdint>

#include "core/runtime.hpp"

namespace runnel::hpl {

/// Element (i, j) of [A b], uniform in [-0.5, 0.5). It depends on nothing but its place, so every
/// block size sees one matrix, and the check can make it again. The mixing is SplitMix64's.
RUNNEL_FUNCTION double random_element(Index i, Index j) {
  std::uint64_t bits = ((static_cast<std::uint64_t>(i) << 32) + j + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return static_cast<double>((bits ^ (bits >> 31)) >> 11) * 0x1p-53 - 0.5;
}

/// Fills the layout of Solver::equations.
void generate_system(Runtime& runtime, const Matrix<double>& equations);

/// ||Ax - b|| / (eps (||A|| ||x|| + ||b||) N), in the maximum norm. NaN if x is not finite.
double scaled_residual(Runtime& runtime, const Vector<double>& x);

}  // namespace runnel::hpl
