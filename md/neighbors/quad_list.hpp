// A GPU's neighbour list for long cutoffs, whose tiles would not fit into shared memory. The atoms
// of a quad share one list, and a group of threads works on each quad. That offers a quarter more
// pairs than lists of single atoms would, for a third of the loads and of the search.
#pragma once

#include "runnel/md/neighbors/belts.hpp"
#include "runnel/md/neighbors/exclusions.hpp"
#include "runnel/md/neighbors/quads.hpp"

namespace runnel::md::internal {

struct alignas(8) QuadEntry {
  std::uint32_t row;
  std::uint32_t bits;

  /// `listed_by` has a bit for each of the quad's atoms that has this one as a neighbour.
  static KOKKOS_INLINE_FUNCTION QuadEntry of(int row, int type, BoxShift shift,
                                             std::uint32_t listed_by) {
    return {static_cast<std::uint32_t>(row),
            static_cast<std::uint32_t>(type) << 16 | shift.bits << 8 | listed_by};
  }

  KOKKOS_INLINE_FUNCTION int type() const { return static_cast<int>(bits >> 16); }
  KOKKOS_INLINE_FUNCTION BoxShift shift() const { return {bits >> 8 & BoxShift::mask}; }
  KOKKOS_INLINE_FUNCTION std::uint32_t listed_by() const { return bits & 0xff; }
  KOKKOS_INLINE_FUNCTION void strike_out(int atom) { bits &= ~(1U << atom); }
};

template <template <class> class Qualified>
struct QuadListViews {
  VectorView<const Quad> quads;
  /// It has a column for each quad. Neighbours that are far out in the skin come last, since a
  /// group that meets only those seldom has a force to compute.
  MatrixView<Qualified<QuadEntry>> entries;
  VectorView<Qualified<int>> counts;
};

/// What the search needs of an atom, in one load. Its position counts from the box's corner.
struct alignas(16) Candidate {
  Triple<float> position;
  int type;
};

/// A thread's quad, and its place in that quad's group.
struct QuadMember {
  static constexpr int threads = backend::has_groups ? 128 : 1;
  static constexpr int quads_per_block = threads / backend::group_size;

  Index quad;
  int member;

  static backend::Grid grid_for(Index quads) {
    return {ceil_div<Index>(quads, quads_per_block), threads};
  }
  RUNNEL_DEVICE explicit QuadMember(backend::Block block)
      : quad(block.index() * quads_per_block + block.thread() / backend::group_size),
        member(block.thread() % backend::group_size) {}
};

/// The search is in single precision, and so reaches this much further than the range.
inline double rounding_in_search(const CellGrid& grid) { return 1e-6 * grid.box.length(); }

/// Each cell's atoms must be sorted by height. It reports the longest list: if that exceeds the
/// rows of `entries`, the list must be built again. `candidates` is room for atoms and ghosts.
void build_quad_list(DeviceContext& device, SortedAtoms atoms, ExclusionViews exclusions,
                     double near_range, VectorView<Candidate> candidates,
                     QuadListViews<Writable> list, VectorView<KernelStatus> status);

}  // namespace runnel::md::internal
