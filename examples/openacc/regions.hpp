// The OpenACC half of the example. It knows nothing of Runnel or Kokkos.
#pragma once

#include <cstdint>

/// The stream of the queue that `average` uses; null without a GPU.
void* stream_of_queue();

/// Replaces each of a ring's values by the mean of its two neighbours. It does not wait for a GPU.
void average(const double* from, double* to, std::int64_t count);
