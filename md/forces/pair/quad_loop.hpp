// The loop over pairs for neighbors/quad_list.hpp.
#pragma once

#include "runnel/md/forces/pair/loop_atoms.hpp"
#include "runnel/md/neighbors/compact_atoms.hpp"
#include "runnel/md/neighbors/quad_list.hpp"

namespace runnel::md::internal {

/// Each thread of a quad's group takes one neighbour at a time, and pairs it with all four atoms.
template <class Loop>
struct QuadKernel {
  using Block = backend::Block;
  using Real = typename Loop::Real;
  using Position = typename Coordinates<Real>::Position;
  using Sums = Real[Quad::size][Loop::sums];
  static constexpr bool is_double = std::is_same_v<Real, double>;
  static constexpr int max_threads = QuadMember::threads;
  static constexpr int min_blocks = (is_double ? 3 : 5) - (Loop::sums > 3 ? 1 : 0);

  Loop loop;
  LoopAtoms atoms;
  QuadListViews<ReadOnly> list;
  VectorView<const CompactAtom> compact_atoms;
  Coordinates<Real> coordinates;
  Real cutoff2 = atoms.longest_cutoff2;

  struct Atom {
    Position position;
    Real scalar;
  };

  /// A quad's atoms, with their places counted from an origin among them.
  struct Own {
    Position origin;
    Triple<Real> places[Quad::size];
    Site<Real> sites[Quad::size];
    std::uint32_t chosen;  ///< It has a bit for each atom whose pairs are to be summed.
  };

  RUNNEL_DEVICE void operator()(Block block) const {
    const auto [number, member] = QuadMember(block);
    if (number >= rows_of(list.quads)) return;
    const Quad& quad = list.quads(number);
    if (quad.is_empty() || atoms.is_held_back()) return;

    // In a vacuum a quad can be too wide for single precision, and then its atoms take turns.
    const int turns = is_double || is_narrow(quad) ? 1 : +Quad::size;
    Sums sums = {};
    for (int turn = 0; turn < turns && quad.rows[turn] != Quad::absent; ++turn)
      sum_pairs(number, member, seen_from(quad, turn, turns == 1 ? ~0U : 1U << turn), sums);
    for (int distance = 1; distance < backend::group_size; distance *= 2) {
      RUNNEL_UNROLL
      for (int i = 0; i < Quad::size; ++i) {
        RUNNEL_UNROLL
        for (int s = 0; s < Loop::sums; ++s)
          sums[i][s] += Block::from_partner(sums[i][s], distance);
      }
    }
    for (int i = member; i < Quad::size; i += backend::group_size) finish(quad.rows[i], sums, i);
  }

  RUNNEL_DEVICE bool is_narrow(const Quad& quad) const {
    const Vec3 first = read_position(atoms.positions, quad.rows[0]);
    bool is_narrow = true;
    RUNNEL_UNROLL
    for (int i = 1; i < Quad::size; ++i)
      is_narrow &= (read_position(atoms.positions, quad.row_or_first(i)) - first).squared() <
                   atoms.longest_cutoff2;
    return is_narrow;
  }

  RUNNEL_DEVICE Own seen_from(const Quad& quad, int atom, std::uint32_t chosen) const {
    Own own{is_double ? Position{} : read(quad.rows[atom]).position, {}, {}, chosen};
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i) {
      own.places[i] = coordinates.to_real(read(quad.row_or_first(i)).position - own.origin);
      own.sites[i] = atoms.site<Loop>(quad.row_or_first(i));
    }
    return own;
  }

  RUNNEL_DEVICE Atom read(unsigned row) const {
    if constexpr (is_double) {
      return {read_position(atoms.positions, row),
              Loop::uses_scalars ? Block::read(atoms.scalars.data(), row) : 0};
    } else {
      const CompactAtom compact = compact_atoms(row);
      return {compact.position, compact.scalar};
    }
  }

  /// Loads take longer than the arithmetic. So an entry is read two passes before its pairs are
  /// computed, and its atom one pass before. Past the end, the last entry is read again.
  RUNNEL_DEVICE void sum_pairs(Index quad, int member, const Own& own, Sums& sums) const {
    constexpr int stride = backend::group_size;
    const int last = list.counts(quad) - 1;
    if (member > last) return;
    const Position box = coordinates.of(atoms.box(0).lengths);
    const QuadEntry* const column = &list.entries(Index{0}, quad);
    const auto entry_at = [&](int k) { return column[static_cast<unsigned>(smaller(k, last))]; };
    QuadEntry next = entry_at(member);
    QuadEntry after_next = entry_at(member + stride);
    Atom ahead = read(next.row);
    for (int k = member; k <= last; k += stride) {
      const QuadEntry entry = next;
      Atom other = ahead;
      next = after_next;
      ahead = read(next.row);
      after_next = entry_at(k + 2 * stride);
      if (!entry.shift().is_zero()) other.position = other.position + entry.shift().times(box);
      add_pairs(own, coordinates.to_real(other.position - own.origin), {entry.type(), other.scalar},
                entry.listed_by() & own.chosen, sums);
    }
  }

  /// With one branch for all four, the pairs share their constants and hide each other's latency.
  RUNNEL_DEVICE void add_pairs(const Own& own, Triple<Real> place, Site<Real> other,
                               std::uint32_t listed_by, Sums& sums) const {
    Triple<Real> apart[Quad::size];
    bool are_beyond = true;
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i) {
      apart[i] = own.places[i] - place;
      if ((listed_by & 1U << i) == 0) apart[i].x = Real(far_away);
      are_beyond &= apart[i].squared() >= cutoff2;
    }
    if (are_beyond) return;
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i) add_pair(loop, sums[i], apart[i], own.sites[i], other);
  }

  RUNNEL_DEVICE void finish(int row, const Sums& sums, int atom) const {
    if (row == Quad::absent) return;
    // An index that varies would move the sums from registers to memory.
    Real chosen[Loop::sums] = {};
    RUNNEL_UNROLL
    for (int i = 0; i < Quad::size; ++i) {
      RUNNEL_UNROLL
      for (int s = 0; s < Loop::sums; ++s) chosen[s] = i == atom ? sums[i][s] : chosen[s];
    }
    double own[Loop::sums];
    RUNNEL_UNROLL
    for (int s = 0; s < Loop::sums; ++s) own[s] = chosen[s];
    loop.finish(row, atoms.site<Loop>(row), load(atoms.positions, row), own);
  }
};

inline void compact(DeviceContext& device, LoopAtoms atoms, double range,
                    VectorView<CompactAtom> compact_atoms) {
  const Coordinates<float> coordinates(range);
  device.for_each(
      "compact atoms", rows_of(compact_atoms), KOKKOS_LAMBDA(Index row) {
        compact_atoms(row) = {
            coordinates.of(load(atoms.positions, row)),
            rows_of(atoms.scalars) > 0 ? static_cast<float>(atoms.scalars(row)) : 0};
      });
}

template <class Loop>
void loop_over_quads(DeviceContext& device, Loop loop, LoopAtoms atoms,
                     QuadListViews<ReadOnly> list, VectorView<const CompactAtom> compact_atoms,
                     double range) {
  device.launch(
      "quad pairs", QuadMember::grid_for(rows_of(list.quads)),
      QuadKernel<Loop>{loop, atoms, list, compact_atoms, Coordinates<typename Loop::Real>(range)});
}

}  // namespace runnel::md::internal
