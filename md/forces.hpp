// Task bodies that sum each atom's forces and advance it.
#pragma once

#include "md/pair_lj_cut.hpp"
#include "md/tile_list.hpp"
#include "md/verlet.hpp"

namespace runnel::md {

struct Tiles {
  CellGrid grid;
  Signals sizes;
  VectorView<const int> slot_starts;
  TileListViews<ReadOnly> list;
};

template <class Pair>
void step_over_tiles(DeviceContext& device, Pair pair, Tiles tiles, Verlet verlet);

/// The portable twin.
template <class Pair>
void step_over_global_list(DeviceContext& device, Pair pair, MatrixView<const Image> neighbors,
                           VectorView<const int> counts, Verlet verlet);

/// Sums each column of the tallies, in an order that is the same in every run.
void sum_tallies(DeviceContext& device, MatrixView<const double> tallies,
                 MatrixView<double> partial_sums);

}  // namespace runnel::md
