// Finding the GPU that would drag every coupled run.
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

struct SlowGpu {
  std::string host;
  std::string uuid;
  std::string platform;
  /// Such as "hpl-16384 (tuned): 75% of the median of 56 GPUs".
  std::vector<std::string> shortfalls;
  std::string likely_cause;
};

/// Among the GPUs that ran one case alone on one platform, if there are three or more.
std::vector<SlowGpu> find_slow_gpus(const RunsBySeries& fresh);

/// The baseline's GPUs that no new run used, as "host: UUID UUID".
std::vector<std::string> gpus_not_reached(const RunsBySeries& baseline, const RunsBySeries& fresh);

}  // namespace runnel::site
