#pragma once

#include "runnel/md/domain/device_box.hpp"
#include "runnel/md/domain/particles.hpp"
#include "runnel/md/domain/status.hpp"
#include "runnel/md/forces/pair/pair_batch.hpp"

namespace runnel::md::internal {

/// What every loop over pairs knows of the atoms.
struct LoopAtoms {
  MatrixView<const double> positions;
  VectorView<const Tag> tags;
  VectorView<const double> scalars;
  VectorView<const DeviceBox> box;
  double longest_cutoff2;
  VectorView<const KernelStatus> status;
  int step;

  KOKKOS_INLINE_FUNCTION bool is_held_back() const { return status(0).holds_back(step); }

  template <class Loop>
  KOKKOS_INLINE_FUNCTION typename Loop::Real scalar(int atom) const {
    return Loop::uses_scalars ? scalars(atom) : 0;
  }
  template <class Loop>
  KOKKOS_INLINE_FUNCTION Site<typename Loop::Real> site(int atom) const {
    return {Loop::uses_types ? tags(atom).type : 0, scalar<Loop>(atom)};
  }
};

}  // namespace runnel::md::internal
