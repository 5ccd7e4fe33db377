// What kernels report to the host. It is one small struct, so that one copy and one wait bring it
// all.
#pragma once

#include <limits>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

struct ListSizes {
  Index neighborhood_atoms = 0;  ///< Summed over the tiles.
  int largest_neighborhood = 0;
  int largest_tile = 0;
  int longest_list = 0;
};

struct KernelStatus {
  using StepAndAtom = unsigned long long;
  static constexpr StepAndAtom none = std::numeric_limits<Index>::max();

  /// The step is in the high half, so an atomic minimum keeps the earliest, and then the lowest id.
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

/// Holds the device's KernelStatus, and its copy on the host.
class StatusBuffer {
 public:
  StatusBuffer(const ProcessGrid& ranks, DeviceLane lane, const System& system)
      : ranks_(ranks), lane_(std::move(lane)), atoms_(system.atoms), first_step_(system.step) {
    lane_.fill(device_, KernelStatus{});
  }

  const Vector<KernelStatus>& on_device() const { return device_; }

  /// Waits for this rank's status. Among several ranks it must not throw, since all throw together.
  KernelStatus read() {
    lane_.copy(device_, host_);
    ranks_.runtime().wait(host_);
    if (ranks_.ranks() == 1) require_none_lost(host_(0).first_lost);
    return host_(0);
  }

  /// Collective. Throws WrongAnswer on every rank if an atom has been lost on any.
  KernelStatus agree() {
    const KernelStatus own = read();
    const std::vector<Index> worst = ranks_.reduce<Index>(
        {-static_cast<Index>(own.first_lost), own.stale_at_step, own.skips_a_brick},
        Reduction::max);
    require_none_lost(-worst[0]);
    return {KernelStatus::none, static_cast<int>(worst[1]), static_cast<int>(worst[2]), own.sizes};
  }

 private:
  void require_none_lost(KernelStatus::StepAndAtom lost) const {
    if (lost == KernelStatus::none) return;
    throw WrongAnswer("at step " + std::to_string(first_step_ + (lost >> 32)) + ", atom " +
                      std::to_string(atoms_.ids[lost & 0xffffffff]) +
                      " is lost: its motion is NaN, or carries it more than a box away. "
                      "Atoms may overlap, or the timestep may be too long");
  }

  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const Atoms& atoms_;
  Index first_step_;
  Vector<KernelStatus> device_ = ranks_.runtime().vector<KernelStatus>("status", 1);
  HostVector<KernelStatus> host_ = ranks_.runtime().host_vector<KernelStatus>("status", 1);
};

}  // namespace runnel::md::internal
