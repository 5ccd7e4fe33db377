#pragma once

#include <vector>

#include "runnel/core/trace/trace.hpp"

namespace runnel::hpl::internal {

/// The seconds in which no update's GEMM ran, by what the rank was doing instead.
struct Exposure {
  double panel = 0;
  double swaps = 0;     ///< With the TRSM that follows them.
  double messages = 0;  ///< And copies between host and device.
  double solve = 0;
};

Exposure exposure_of(const std::vector<TaskSpan>& timeline);

}  // namespace runnel::hpl::internal
