// Projecting one run onto several links and numbers of GPUs, and printing the results.
#pragma once

#include "apps/site/network/workload.hpp"

namespace runnel::site {

struct ScalingStudy {
  std::unique_ptr<Workload> workload;
  std::vector<Link> links;
  std::vector<Projection> projections;
  std::vector<int> too_many_gpus;
};

std::string text_of(const ScalingStudy& study);
Json json_of(const ScalingStudy& study);

}  // namespace runnel::site
