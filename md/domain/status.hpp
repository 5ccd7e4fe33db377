// What kernels report to the host. It is one small struct, so that one copy and one wait bring it
// all.
#pragma once

#include <limits>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/md/domain/faults.hpp"

namespace runnel::md::internal {

struct ListSizes {
  Index neighborhood_atoms = 0;  ///< Summed over the tiles.
  int largest_neighborhood = 0;
  int largest_tile = 0;
  int longest_list = 0;
};

/// The earliest step at which something went wrong, and the lowest-numbered culprit of that step.
struct FirstReport {
  using Bits = unsigned long long;
  static constexpr Bits none = std::numeric_limits<Index>::max();

  Bits step_and_culprit = none;

  KOKKOS_INLINE_FUNCTION void report(int step, int culprit) {
    Kokkos::atomic_fetch_min(&step_and_culprit,
                             static_cast<Bits>(step) << 32 | static_cast<Bits>(culprit));
  }
  Index step() const { return static_cast<Index>(step_and_culprit >> 32); }
  Index culprit() const { return static_cast<Index>(step_and_culprit & 0xffffffff); }
};

struct KernelStatus {
  FirstReport lost;
  int stale_at_step = 0;  ///< The step that needs a new neighbour list, or 0.
  int skips_a_brick = 0;  ///< Whether a migrating atom may have to pass through another brick.
  ListSizes sizes;

  /// The host submits steps before it knows whether the list lasts. From the step at which it does
  /// not, kernels that move atoms do nothing, and the host later takes up that step again.
  KOKKOS_INLINE_FUNCTION bool holds_back(int step) const {
    return stale_at_step != 0 && stale_at_step <= step;
  }
};

KOKKOS_INLINE_FUNCTION void raise_to(int& shared_maximum, int value) {
  if (value > shared_maximum) Kokkos::atomic_fetch_max(&shared_maximum, value);
}

/// Holds the device's KernelStatus, and its copy on the host.
class StatusBuffer {
 public:
  StatusBuffer(const ProcessGrid& ranks, DeviceLane lane, const System& system);

  const Vector<KernelStatus>& on_device() const { return device_; }
  /// These are apart from the status, so that the lanes which report them need not take turns.
  Vector<FirstReport> faults(Fault first, Fault last) const {
    return faults_.slice({first, last + 1});
  }

  /// Waits for this rank's status. Among several ranks it must not throw, since all throw together.
  KernelStatus read();
  /// Collective. Throws WrongAnswer on every rank if an atom has been lost on any.
  KernelStatus agree();

 private:
  void require_none_lost(FirstReport lost);

  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const System& system_;
  Index first_step_;
  Vector<KernelStatus> device_ = ranks_.runtime().vector<KernelStatus>("status", 1);
  HostVector<KernelStatus> host_ = ranks_.runtime().host_vector<KernelStatus>("status", 1);
  Vector<FirstReport> faults_ = ranks_.runtime().vector<FirstReport>("faults", fault_kinds);
};

}  // namespace runnel::md::internal
