#include "regions.hpp"

#include <openacc.h>

constexpr int queue = 1;

void* stream_of_queue() {
  // GCC makes a queue's stream only with its first region.
#pragma acc parallel async(queue)
  {}
  return acc_get_cuda_stream(queue);
}

void average(const double* from, double* to, std::int64_t count) {
#pragma acc parallel loop deviceptr(from, to) async(queue)
  for (std::int64_t i = 0; i < count; ++i)
    to[i] = (from[i == 0 ? count - 1 : i - 1] + from[i == count - 1 ? 0 : i + 1]) / 2;
}
