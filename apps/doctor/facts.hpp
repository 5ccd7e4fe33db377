// What the doctor knows of a rank. The rules in findings.hpp see only this, so they are tested on
// tables.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "apps/session/environment.hpp"
#include "runnel/backends/devices.hpp"

namespace runnel::apps {

/// Cores and NUMA nodes as the operating system numbers them, ascending.
struct Locality {
  std::vector<int> cores;
  std::vector<int> numa_nodes;
};

struct VisibleGpu {
  backend::DeviceInfo info;
  std::vector<int> numa_nodes;  ///< Those beside it; none if that is not known.
};

struct RankFacts {
  std::string host;
  Locality binding;
  std::vector<VisibleGpu> gpus;  ///< In a host build, the processor.
  std::string no_gpu_error;      ///< Why there is none.
  Software software;
  std::optional<int> ranks_launched;  ///< What the launcher says, which MPI may not know.

  // Known once the rank has its device.
  std::optional<double> free_bytes;
  std::string failure;                             ///< Of a kernel or a message.
  std::map<std::string, std::vector<int>> routes;  ///< The peers, by their route and its reason.
  std::string no_peer_copies;  ///< Why there are none with some rank of the same node.
};

/// Makes no context on any GPU.
RankFacts facts_of_this_rank();

/// Collective: every rank's facts.
std::vector<RankFacts> facts_of_all_ranks(const RankFacts& own);

}  // namespace runnel::apps
