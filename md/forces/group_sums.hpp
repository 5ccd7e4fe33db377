// A portable loop in which several threads share the sums of each atom.
#pragma once

#include "runnel/core/device/device_context.hpp"

namespace runnel::md::internal {

/// An array that Kokkos can reduce.
template <class Real, int Count>
struct SumArray {
  Real values[Count] = {};

  KOKKOS_INLINE_FUNCTION SumArray& operator+=(const SumArray& other) {
    RUNNEL_UNROLL
    for (int i = 0; i < Count; ++i) values[i] += other.values[i];
    return *this;
  }
};

/// `Work` has a SumArray as its `GroupSums`. Unless it `skips(atom)`, each member of the atom's
/// group calls `add_part(atom, member, members, sums)`, and one of them then calls
/// `take_total(atom, sums)`.
template <class Work>
struct GroupKernel {
  static constexpr int threads = 128;

  Work work;
  Index atoms;
  int members;

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    using Sums = typename Work::GroupSums;
    const Index atom = Index{team.league_rank()} * team.team_size() + team.team_rank();
    if (atom >= atoms || work.skips(atom)) return;
    Sums total;
    Kokkos::parallel_reduce(
        Kokkos::ThreadVectorRange(team, members),
        [&](int member, Sums& sums) { work.add_part(atom, member, members, sums); }, total);
    Kokkos::single(Kokkos::PerThread(team), [&] { work.take_total(atom, total); });
  }
};

/// `members` is a power of two, up to 32. A CPU's thread takes all their parts in turn.
template <class Work>
void sum_in_groups(DeviceContext& device, const char* label, Index atoms, int members,
                   const Work& work) {
  constexpr int threads = GroupKernel<Work>::threads;
  const int per_team = build::has_gpu ? threads / members : 1;
  const auto teams =
      device.bounded_teams<threads>(ceil_div<Index>(atoms, per_team), per_team, members);
  Kokkos::parallel_for(label, teams, GroupKernel<Work>{work, atoms, members});
}

}  // namespace runnel::md::internal
