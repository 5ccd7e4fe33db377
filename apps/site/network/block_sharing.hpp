// How the ranks along one direction of the grid use each other's blocks in a multiply.
#pragma once

#include <functional>

namespace runnel::site {

struct BlockSharing {
  int ranks;
  /// Returns the share of one rank's blocks that another uses.
  std::function<double(int from, int to)> used;
  /// For this share of a rank's products, the operand's block is its own.
  double own_products;
};

/// Blocks lie at random. One is used if the receiver has a block in the line of the other operand
/// that it meets, which has `partners` blocks in its `places`.
BlockSharing cyclic_sharing(int ranks, double partners, double places);

/// A preset's molecules fill `layers` of the `period` layers along an axis, in equal slabs.
BlockSharing slab_sharing(int ranks, double layers, double period);

}  // namespace runnel::site
