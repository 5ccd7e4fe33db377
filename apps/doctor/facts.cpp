#include "apps/doctor/facts.hpp"

#include <nlohmann/json.hpp>

#include "apps/doctor/topology.hpp"
#include "runnel/core/job/mpi_session.hpp"
#include "runnel/core/job/placement.hpp"
#include "runnel/support/error.hpp"

// NOLINTBEGIN(readability-identifier-naming)
template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& to, const std::optional<T>& from) { to = from ? json(*from) : json(); }
  static void from_json(const json& from, std::optional<T>& to) {
    to = from.is_null() ? std::nullopt : std::optional(from.get<T>());
  }
};
// NOLINTEND(readability-identifier-naming)

namespace runnel::backend {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, name, uuid, architecture, compute_mode, memory_bytes,
                                   pci_address)
}

namespace runnel::apps {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Software, mpi, toolkit, modules)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Locality, cores, numa_nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(VisibleGpu, info, numa_nodes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RankFacts, host, binding, gpus, no_gpu_error, software,
                                   ranks_launched, free_bytes, failure, routes, no_peer_copies)

RankFacts facts_of_this_rank() {
  const Topology topology;
  RankFacts facts;
  facts.host = host_name();
  facts.binding = topology.binding();
  facts.software = software_now();
  facts.ranks_launched = ranks_launched();
  try {
    for (const backend::DeviceInfo& device : internal::find_devices())
      facts.gpus.push_back({device, topology.numa_nodes_beside(device.pci_address)});
  } catch (const EnvironmentError& error) {
    facts.no_gpu_error = error.what();
  }
  return facts;
}

std::vector<RankFacts> facts_of_all_ranks(const RankFacts& own) {
  using nlohmann::json;
  std::vector<RankFacts> all;
  const std::string text = json(own).dump(-1, ' ', false, json::error_handler_t::replace);
  for (const std::string& of_rank : internal::all_gather(text, MPI_COMM_WORLD))
    all.push_back(json::parse(of_rank).get<RankFacts>());
  return all;
}

}  // namespace runnel::apps
