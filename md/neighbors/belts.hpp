// What the lists in global memory share. Each cell's atoms are sorted by height, so only a belt
// of a cell's rows can be within range.
#pragma once

#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {

/// Two bits for each axis, which say whether a neighbour is a box up or down.
struct BoxShift {
  static constexpr int width = 6;
  static constexpr std::uint32_t mask = (1U << width) - 1;

  std::uint32_t bits = 0;

  static KOKKOS_INLINE_FUNCTION BoxShift of(const CellLink& cell) {
    BoxShift shift;
    for (int axis = 0; axis < 3; ++axis)
      shift.bits |= (cell.shift[axis] > 0 ? 1U : cell.shift[axis] < 0 ? 2U : 0U) << (2 * axis);
    return shift;
  }

  KOKKOS_INLINE_FUNCTION bool is_zero() const { return bits == 0; }
  template <class T>
  KOKKOS_INLINE_FUNCTION Triple<T> times(Triple<T> box) const {
    return {along(0, box.x), along(1, box.y), along(2, box.z)};
  }

 private:
  template <class T>
  KOKKOS_INLINE_FUNCTION T along(int axis, T length) const {
    return (bits >> (2 * axis) & 1) != 0 ? length : (bits >> (2 * axis) & 2) != 0 ? -length : 0;
  }
};

struct Belt {
  static constexpr int chunk = 32;

  int begin = 0;
  int end = 0;
  BoxShift shift{};

  /// A bit for each atom of the chunk that starts at `first`. Testing a chunk at once keeps a GPU's
  /// threads in step, and fills a CPU's vectors.
  KOKKOS_INLINE_FUNCTION std::uint32_t within_range(const SortedAtoms& atoms, Vec3 from,
                                                    int first) const {
    // A CPU vectorises the loop only if its integers are as wide as its doubles.
    using Bits = std::conditional_t<build::has_gpu, std::uint32_t, std::uint64_t>;
    const double* const x = &atoms.positions(Index{first}, 0);
    const double* const y = &atoms.positions(Index{first}, 1);
    const double* const z = &atoms.positions(Index{first}, 2);
    const double range2 = atoms.grid.range * atoms.grid.range;
    const int count = smaller(end - first, +chunk);
    Bits passed = 0;
    for (std::make_signed_t<Bits> k = 0; k < count; ++k)
      passed |= Bits{(from - Vec3{x[k], y[k], z[k]}).squared() <= range2} << k;
    return static_cast<std::uint32_t>(passed);
  }
};

/// Finds the belts that are within range of some atoms of one cell.
struct BeltFinder {
  static constexpr int cells = 27;

  const SortedAtoms& atoms;
  Int3 home;
  // The corners of a box that holds those atoms.
  Vec3 low;
  Vec3 high;

  /// `place` numbers the cells around the home cell, and that cell too.
  KOKKOS_INLINE_FUNCTION Belt operator()(int place) const {
    return in(home + Int3{3, 3, 3}.place_of(place) - Int3{1, 1, 1});
  }

  /// A BoxShift holds only for a cell that touches the home cell.
  KOKKOS_INLINE_FUNCTION Belt in(Int3 cell) const {
    const Vec3 gaps = atoms.gaps_to(cell, low, high);
    const double with_margin2 = atoms.grid.range * atoms.grid.range * (1 + 1e-6);
    if (!(gaps.squared() <= with_margin2)) return {};
    const CellLink link = atoms.links(atoms.grid.link_index(cell));
    const double lift = link.shift[2] * atoms.grid.box.z;
    const double reach = sqrt(larger(with_margin2 - gaps.x * gaps.x - gaps.y * gaps.y, 0.0));
    const int begin = atoms.slot_starts(link.slot);
    const int count = atoms.slot_starts(link.slot + 1) - begin;
    return {first_above(low.z - lift - reach, begin, count),
            first_above(high.z - lift + reach, begin, count), BoxShift::of(link)};
  }

  KOKKOS_INLINE_FUNCTION int first_above(double height, int first, int count) const {
    for (; count > 0; count /= 2)
      first += atoms.positions(Index{first + count / 2}, 2) <= height ? count - count / 2 : 0;
    return first;
  }
};

RUNNEL_DEVICE Vec3 read_position(const MatrixView<const double>& positions, unsigned row) {
  using Block = backend::Block;
  return {Block::read(&positions(0, Index{0}), row), Block::read(&positions(0, Index{1}), row),
          Block::read(&positions(0, Index{2}), row)};
}

}  // namespace runnel::md::internal
