// What kernels tell the host. One small copy brings it all.
#pragma once

#include <limits>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

struct ListSizes {
  Index halo_atoms = 0;
  int largest_halo = 0;
  int largest_tile = 0;
  int longest_list = 0;
};

struct Signals {
  using Fault = unsigned long long;
  static constexpr Fault none = std::numeric_limits<Index>::max();

  /// The earliest step within the run, and then the lowest id, at which an atom went astray.
  Fault fault = none;
  int stale_at_step = 0;  ///< The latest step at which an atom had crossed half the skin.
  int far_traveller = 0;  ///< Whether a migrating atom may have to pass through another brick.
  ListSizes sizes;

  KOKKOS_INLINE_FUNCTION void report_fault(int step, int id) {
    Kokkos::atomic_fetch_min(&fault, static_cast<Fault>(step) << 32 | static_cast<Fault>(id));
  }
};

KOKKOS_INLINE_FUNCTION void raise_to(int& shared_maximum, int value) {
  if (value > shared_maximum) Kokkos::atomic_fetch_max(&shared_maximum, value);
}

/// The device's Signals, and their copy on the host.
class SignalBox {
 public:
  SignalBox(const ProcessGrid& ranks, DeviceLane lane, const System& system);

  const Vector<Signals>& on_device() const { return device_; }

  /// Waits for this rank's. With other ranks about, a fault is left for `agree`.
  Signals read();
  /// Collective. Throws WrongAnswer on every rank if an atom has gone astray on any.
  Signals agree();

 private:
  void require_no_fault(const Signals& signals) const;

  const ProcessGrid& ranks_;
  DeviceLane lane_;
  const Atoms& atoms_;
  Index first_step_;
  Vector<Signals> device_;
  HostVector<Signals> host_;
};

}  // namespace runnel::md::internal
