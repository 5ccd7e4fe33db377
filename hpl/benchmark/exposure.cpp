#include "runnel/hpl/benchmark/exposure.hpp"

#include "runnel/core/trace/exposure.hpp"
#include "runnel/hpl/phases.hpp"

namespace runnel::hpl::internal {

Exposure exposure_of(const std::vector<TaskSpan>& timeline) {
  enum { update, panel, swaps, solve, others };
  const std::vector<double> seconds = runnel::internal::exposed_seconds(
      timeline, {phase::update, phase::panel, phase::swaps, phase::solve});
  return {seconds[panel], seconds[swaps], seconds[others], seconds[solve]};
}

}  // namespace runnel::hpl::internal
