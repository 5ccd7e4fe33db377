#include <hwloc.h>

#include "apps/doctor/topology.hpp"
#include "runnel/support/error.hpp"

namespace runnel::apps {
namespace {

using Bitmap = std::unique_ptr<hwloc_bitmap_s, decltype(&hwloc_bitmap_free)>;

std::vector<int> members_of(hwloc_const_bitmap_t set) {
  std::vector<int> members;
  for (int i = hwloc_bitmap_first(set); i >= 0; i = hwloc_bitmap_next(set, i)) members.push_back(i);
  return members;
}

}  // namespace

const bool Topology::knows_numa_nodes = true;

Topology::Topology() {
  hwloc_topology_t tree = nullptr;
  if (hwloc_topology_init(&tree) != 0) throw EnvironmentError("cannot start hwloc");
  tree_.reset(tree, hwloc_topology_destroy);
  hwloc_topology_set_type_filter(tree, HWLOC_OBJ_PCI_DEVICE, HWLOC_TYPE_FILTER_KEEP_IMPORTANT);
  // A job's cgroup may hide just the NUMA node that its GPU is beside.
  hwloc_topology_set_flags(tree, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
  if (hwloc_topology_load(tree) != 0) throw EnvironmentError("hwloc cannot read this machine");
}

Locality Topology::binding() const {
  const Bitmap cores(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  const Bitmap nodes(hwloc_bitmap_alloc(), hwloc_bitmap_free);
  if (hwloc_get_cpubind(tree_.get(), cores.get(), HWLOC_CPUBIND_PROCESS) != 0) return {};
  hwloc_cpuset_to_nodeset(tree_.get(), cores.get(), nodes.get());
  return {members_of(cores.get()), members_of(nodes.get())};
}

std::vector<int> Topology::numa_nodes_beside(const std::string& pci_address) const {
  hwloc_obj_t device = hwloc_get_pcidev_by_busidstring(tree_.get(), pci_address.c_str());
  if (device == nullptr) return {};
  return members_of(hwloc_get_non_io_ancestor_obj(tree_.get(), device)->nodeset);
}

}  // namespace runnel::apps
