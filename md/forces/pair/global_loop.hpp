// The loop over pairs for neighbors/global_list.hpp. It is the portable twin of all the others.
#pragma once

#include "runnel/md/forces/group_sums.hpp"
#include "runnel/md/forces/pair/loop_atoms.hpp"
#include "runnel/md/neighbors/global_list.hpp"

namespace runnel::md::internal {

template <class Loop>
struct GlobalPairs {
  using Real = typename Loop::Real;
  using GroupSums = SumArray<double, Loop::sums>;
  /// The packs of one pass are read during the pass before. The simplest styles take two in a pass,
  /// since one would be over before the next had come from memory.
  static constexpr int packs = Loop::uses_root ? 1 : 2;
  static constexpr int pairs = packs * ImagePack::size;

  Loop loop;
  LoopAtoms atoms;
  GlobalListViews<ReadOnly> list;

  KOKKOS_INLINE_FUNCTION bool skips(Index /*atom*/) const { return atoms.is_held_back(); }

  KOKKOS_INLINE_FUNCTION void add_part(Index atom, int member, int members, GroupSums& sums) const {
    const int count = list.count_of(atom, member);
    if (count == 0) return;
    const Vec3 box = atoms.box(0).lengths;
    const Vec3 position = load(atoms.positions, atom);
    const Site<Real> own = atoms.site<Loop>(static_cast<int>(atom));
    const auto pack_at = [&](int k) {
      return list.packs(atom * members + member, smaller(k, count - 1) / ImagePack::size);
    };

    ImagePack next[packs];
    RUNNEL_UNROLL
    for (int p = 0; p < packs; ++p) next[p] = pack_at(p * ImagePack::size);
    for (int first = 0; first < count; first += pairs) {
      Vec3 apart[pairs];
      Site<Real> others[pairs];
      RUNNEL_UNROLL
      for (int i = 0; i < pairs; ++i) {
        const Image other = next[i / ImagePack::size].images[i % ImagePack::size];
        apart[i] = position - other.position(atoms.positions, box);
        others[i] = {other.type, atoms.scalar<Loop>(other.atom)};
      }
      RUNNEL_UNROLL
      for (int p = 0; p < packs; ++p) next[p] = pack_at(first + pairs + p * ImagePack::size);
      RUNNEL_UNROLL
      for (int i = 0; i < pairs; ++i) {
        if (first + i < count) add(sums.values, triple_cast<Real>(apart[i]), own, others[i]);
      }
    }
  }

  KOKKOS_INLINE_FUNCTION void add(double (&sums)[Loop::sums], Triple<Real> apart, Site<Real> own,
                                  Site<Real> other) const {
    if constexpr (std::is_same_v<Real, double>) {
      add_pair(loop, sums, apart, own, other, Math::portable);
    } else {
      Real terms[Loop::sums] = {};
      add_pair(loop, terms, apart, own, other, Math::portable);
      for (int i = 0; i < Loop::sums; ++i) sums[i] += terms[i];
    }
  }

  KOKKOS_INLINE_FUNCTION void take_total(Index row, const GroupSums& sums) const {
    const auto atom = static_cast<int>(row);
    loop.finish(atom, atoms.site<Loop>(atom), load(atoms.positions, atom), sums.values);
  }
};

template <class Loop>
void loop_over_global_list(DeviceContext& device, Loop loop, LoopAtoms atoms,
                           GlobalListViews<ReadOnly> list) {
  sum_in_groups(device, "global pairs", rows_of(list.counts), list.members,
                GlobalPairs<Loop>{loop, atoms, list});
}

}  // namespace runnel::md::internal
