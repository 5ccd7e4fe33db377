// The arithmetic of a reduction. It takes the ranks' terms in the order of the ranks, so a result
// has the same bits on every rank, on every route and in every run.
#pragma once

#include "runnel/core/comm/messages.hpp"

namespace runnel {

class DeviceContext;

namespace internal {

struct Combination {
  Operator how;
  const std::byte* terms;  ///< `ranks` vectors of `count` elements, one after another.
  int ranks;
  int first;  ///< The place of rank 0's vector. The others follow it, round the end.
  Index count;
  std::byte* result;  ///< It may be one of the vectors.
};

void combine_on_host(const Combination& combination);
void combine_on_device(DeviceContext& device, const Combination& combination);

}  // namespace internal
}  // namespace runnel
