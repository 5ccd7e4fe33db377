// Finding the GPU that would drag every coupled run.
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

struct SlowGpu {
  std::string host;
  std::string uuid;
  std::string platform;
  /// Each reads like "hpl-16384 (tuned): 75% of the median of 56 GPUs".
  std::vector<std::string> shortfalls;
  std::string likely_cause;
};

/// Compares the GPUs that each ran the same case alone. It takes three or more of them.
std::vector<SlowGpu> find_slow_gpus(const RunsBySeries& fresh);

/// Lists the baseline's GPUs that no new run used, as "host: UUID UUID".
std::vector<std::string> gpus_not_reached(const RunsBySeries& baseline, const RunsBySeries& fresh);

}  // namespace runnel::site
