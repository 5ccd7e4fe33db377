#pragma once

#include "runnel/support/index.hpp"

namespace runnel::hpl::internal {

/// HPL's count for a factorisation and a solve.
inline double flops_of(Index n) {
  const auto order = static_cast<double>(n);
  return (2.0 / 3 * order + 1.5) * order * order;
}

}  // namespace runnel::hpl::internal
