// How the ranks share the mesh. Each spreads its charges over a patch around its brick. For the
// FFTs the mesh is cut into slabs: of whole planes of x and y first, and then of whole lines in z.
#pragma once

#include "runnel/md/domain/decomposition.hpp"

namespace runnel::md::internal {

/// The points of a patch along one axis. They may wrap around, and are numbered in the mesh's own
/// order, so that the planes of one slab follow each other.
struct Stretch {
  static constexpr int outside = -1;

  int points;  ///< Of the whole mesh.
  int first;
  int count;

  RUNNEL_FUNCTION int wrapped() const { return larger(first + count - points, 0); }
  RUNNEL_FUNCTION int point_of(int local) const {
    return local < wrapped() ? local : local - wrapped() + first;
  }
  RUNNEL_FUNCTION int local_of(int point) const {
    if (point < wrapped()) return point;
    return point >= first && point < first + count ? point - first + wrapped() : outside;
  }
};

struct Patch {
  Stretch x;
  Stretch y;
  Stretch z;

  RUNNEL_FUNCTION Int3 extents() const { return {x.count, y.count, z.count}; }
};

struct MeshLayout {
  MeshLayout(const System& system, const Decomposition& domains, int rank_count, int rank);

  /// A rank's share of that many planes.
  Range share_of(int planes, int rank) const {
    return {Index{planes} * rank / ranks, Index{planes} * (rank + 1) / ranks};
  }

  int ranks;
  Int3 points;
  int waves_in_x;  ///< The spectrum of real values is symmetric, so about half of it is kept.
  Patch patch;
  Range z_planes;  ///< This rank's first slab.
  Range y_planes;  ///< Its second.

  /// How many points of this rank's patch each rank's first slab has, and the converse.
  std::vector<Index> patch_parts;
  std::vector<Index> slab_parts;
  /// Where in the slab each point of those parts lies, one rank's part after another.
  std::vector<int> slab_points;
};

}  // namespace runnel::md::internal
