// The loop over pairs for neighbors/long_list.hpp.
#pragma once

#include "runnel/md/forces/pair/loop_atoms.hpp"
#include "runnel/md/neighbors/long_list.hpp"

namespace runnel::md::internal {

template <class Loop>
struct LongKernel {
  using Real = typename Loop::Real;
  using Sums = double[Loop::sums];
  using Batch = PairBatch<Loop, true>;

  Loop loop;
  LoopAtoms atoms;
  LongListViews<ReadOnly> list;
  VectorView<double> reactions;

  RUNNEL_DEVICE void operator()(backend::Block block) const {
    if (atoms.is_held_back()) return;
    const Range own = list.atoms_of(block.index());
    for (Index atom = own.begin; atom < own.end; ++atom) sum_forces(static_cast<int>(atom));
  }

  RUNNEL_DEVICE void sum_forces(int atom) const {
    const Vec3 position = load(atoms.positions, atom);
    const Site<Real> own = site_at(atom);
    const Vec3 box = atoms.box(0).lengths;
    const auto cutoff2 = static_cast<Real>(atoms.longest_cutoff2);
    Sums sums = {};
    const LongEntry* entry = &list.entries(Index{0}, Index{atom});
    for (const LongEntry* const last = entry + list.counts(atom); entry < last;) {
      Batch batch;
      while (entry < last && batch.room() > Batch::most / 4) {
        for (Index left = smaller<Index>(batch.room(), last - entry); left > 0; --left, ++entry) {
          const Vec3 apart = position - read_position(atoms.positions, entry->row());
          const BoxShift shift = entry->shift();
          batch.offer(triple_cast<Real>(shift.is_zero() ? apart : apart - shift.times(box)),
                      entry->row(), cutoff2);
        }
      }
      batch.add_to(sums, loop, own, [this](unsigned row) { return site_at(row); });
      if (list.is_half) give_reactions(batch);
    }
    if (list.is_half) take_reactions(atom, sums);
    loop.finish(atom, own, position, sums);
  }

  RUNNEL_DEVICE Site<Real> site_at(unsigned row) const {
    return {Loop::uses_types ? list.types(row) : 0, atoms.scalar<Loop>(static_cast<int>(row))};
  }

  RUNNEL_DEVICE void give_reactions(const Batch& batch) const {
    const auto first_ghost = static_cast<unsigned>(rows_of(list.counts));
    double* const all = reactions.data();
    Sums ignored = {};  // Ghosts get theirs on their own ranks.
    batch.for_each_pair([&](unsigned row, const auto& term) {
      double* const given = row < first_ghost ? all + Index{row} * Loop::sums : ignored;
      for (int s = 0; s < Loop::sums; ++s) given[s] += term(s);
    });
  }

  /// The first three sums are a force, which is opposite for the other atom. The rest are the same.
  RUNNEL_DEVICE void take_reactions(int atom, Sums& sums) const {
    double* const given = &reactions(Index{atom} * Loop::sums);
    for (int s = 0; s < Loop::sums; ++s) {
      sums[s] += s < 3 ? -given[s] : given[s];
      given[s] = 0;
    }
  }
};

template <class Loop>
void loop_over_long_list(DeviceContext& device, Loop loop, LoopAtoms atoms,
                         LongListViews<ReadOnly> list, VectorView<double> reactions) {
  device.launch("long pairs", {list.blocks(), 1}, LongKernel<Loop>{loop, atoms, list, reactions});
}

}  // namespace runnel::md::internal
