// Bringing a solution from low-precision factors to double precision.
#pragma once

#include <functional>
#include <vector>

namespace runnel::hpl::internal {

using Values = std::vector<double>;

struct Refinable {
  std::function<Values(const Values&)> times;          ///< A x, in double precision.
  std::function<Values(const Values&)> solve_roughly;  ///< With the factors.
  std::function<double(const Values&)> scaled_residual;
};

struct Refinement {
  bool converged = false;
  int plain_steps = 0;
  int gmres_steps = 0;
};

/// Improves x until its residual is as small as a double-precision LU's. It refines plainly for as
/// long as that gains, and then by GMRES.
Refinement refine(const Refinable& system, const Values& b, Values& x);

}  // namespace runnel::hpl::internal
