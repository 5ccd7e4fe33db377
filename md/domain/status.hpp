// What kernels tell the host. One small copy brings it all.
#pragma once

#include <limits>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

struct ListSizes {
  Index neighborhood_atoms = 0;
  int largest_neighborhood = 0;
  int largest_tile = 0;
  int longest_list = 0;
};

struct KernelStatus {
  using StepAndAtom = unsigned long long;
  static constexpr StepAndAtom none = std::numeric_limits<Index>::max();

  /// The earliest step within the run, and then the lowest id, at which an atom went astray.
  StepAndAtom first_lost = none;
  int stale_at_step = 0;  ///< The latest step at which an atom had crossed half the skin.
  int skips_a_brick = 0;  ///< Whether a migrating atom may have to pass through another brick.
  ListSizes sizes;

  KOKKOS_INLINE_FUNCTION void report_lost(int step, int id) {
    Kokkos::atomic_fetch_min(&first_lost,
                             static_cast<StepAndAtom>(step) << 32 | static_cast<StepAndAtom>(id));
  }
};

KOKKOS_INLINE_FUNCTION void raise_to(int& shared_maximum, int value) {
  if (value > shared_maximum) Kokkos::atomic_fetch_max(&shared_maximum, value);
}

/// The device's KernelStatus, and their copy on the host.
class StatusBuffer {
 public:
  StatusBuffer(const ProcessGrid& ranks, DeviceLane lane, const System& system);

  const Vector<KernelStatus>& on_device() const { return device_; }

  /// Waits for this rank's. With other ranks about, a first_lost is left for `agree`.
  KernelStatus read();
  /// Collective. Throws WrongAnswer on every rank if an atom has gone astray on any.
  KernelStatus agree();

 private:
  void require_none_lost(const KernelStatus& status) const;

  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const Atoms& atoms_;
  Index first_step_;
  Vector<KernelStatus> device_;
  HostVector<KernelStatus> host_;
};

}  // namespace runnel::md::internal
