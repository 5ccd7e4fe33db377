// Between a scheduler's free-form names for GPUs and a profile's models, in both directions.
#pragma once

#include "apps/site/cluster/discovery/nodes.hpp"

namespace runnel::site::cluster {

/// Targets that the user gives to names, which are in lower case.
using TargetsByName = std::map<std::string, std::string>;

/// The build target for a name such as "tesla_v100-sxm3-32gb"; empty if there is none.
std::string target_of(const std::string& name, const TargetsByName& chosen = {});

/// The name, target and request for the node's GPUs of one type, found from that type, or else
/// from the node's features or partitions. The target is empty if none of them tells.
Model identify_gpus(Scheduler scheduler, const Node& node, const std::string& type,
                    const TargetsByName& chosen);

/// The nodes that the model's jobs can land on, with how many of its GPUs each has. A node whose
/// GPUs could not be counted has 0.
std::map<std::string, int> nodes_of(const Model& model, const Cluster& cluster);

}  // namespace runnel::site::cluster
