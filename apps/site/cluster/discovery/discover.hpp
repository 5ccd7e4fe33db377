// Writing a profile from what a scheduler says.
#pragma once

#include "apps/site/cluster/discovery/gpu_models.hpp"

namespace runnel::site::cluster {

struct Discovery {
  std::string profile;  ///< This TOML is empty if no GPU has a target.
  Words not_placed;     ///< A line for each kind of GPU, node or input line that is left out.
};

Discovery discover(const Cluster& cluster, const TargetsByName& chosen = {});

}  // namespace runnel::site::cluster
