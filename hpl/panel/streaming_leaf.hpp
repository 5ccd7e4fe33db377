#pragma once

#include "runnel/hpl/panel/register_leaf.hpp"

namespace runnel::hpl::internal {

/// Factors a Leaf of any height in one launch. Its rows stay in memory, and each column takes one
/// pass over them, which also searches the next column. The blocks agree on pivots as those of a
/// RegisterLeaf do, and here too rows move only at the end.
template <class Real, int Width = 8>
struct StreamingLeaf : RegisterLeaf<Real, Width, 1> {
  using Base = RegisterLeaf<Real, Width, 1>;
  using Block = backend::Block;
  using Shared = typename Base::Shared;
  using Base::at;
  using Base::begin;
  using Base::panel;

  RUNNEL_DEVICE void operator()(Block block) const {
    Shared& shared = *block.template shared<Shared>();
    const int columns = this->end - begin;
    for (int c = 0; c < columns; ++c) {
      double best[1][Width];
      const int position[1]{pass(block, shared, c, best[0])};
      // Another block may overwrite the winner's row, which must be after this one has written it.
      Kokkos::memory_fence();
      this->offer_best_row(block, shared, c, best, position);
      if (block.thread() < Base::group_size) this->fetch_pivot_row(block, shared, c);
      block.barrier();
    }
    double unused[Width];
    pass(block, shared, columns, unused);
    if (block.index() == 0 && block.thread() < columns) place_top_row(shared, block.thread());
    this->finish_other_columns(block, shared);
  }

  /// Eliminates column c - 1 from this thread's rows. Gives the best of them for column c, and
  /// returns its position, or -1 if none is left.
  RUNNEL_DEVICE int pass(Block block, const Shared& shared, int c,
                         double (&best_row)[Width]) const {
    const int columns = this->end - begin;
    const auto pivot = [&](int column) { return shared.pivot_positions[column]; };
    const double* last = shared.pivot_rows[larger(c - 1, 0)];
    Candidate best;
    Index best_place = -1;
    for (Index row = block.index() * block.threads() + block.thread(); row < rows_of(panel) - begin;
         row += block.count() * block.threads()) {
      const int position = destination_of(static_cast<int>(row), c, pivot);
      if (position < c) continue;
      double a[Width];
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) a[j] = j >= c - 1 && j < columns ? at(row, j) : 0;
      double multiplier = 0;
      Candidate own{0, position};
      RUNNEL_UNROLL
      for (int j = 0; j < Width; ++j) {
        if (c > 0 && j >= c - 1 && j < columns && last[c - 1] != 0) {
          a[j] = j == c - 1 ? multiplier = a[j] / last[j] : a[j] - multiplier * last[j];
          a[j] = at(row, j) = static_cast<Real>(a[j]);
        }
        if (j == c) own.magnitude = backend::bit_cast<std::uint64_t>(fabs(a[j]));
      }
      if (!own.beats(best)) continue;
      best = own;
      best_place = row;
    }
    for (int j = 0; j < Width; ++j)
      best_row[j] = best_place >= 0 && j < columns ? at(best_place, j) : 0;
    return best_place >= 0 ? best.position : -1;
  }

  /// The thread that owns a top row sends it down if it was displaced, and puts the pivot's there.
  RUNNEL_DEVICE void place_top_row(const Shared& shared, int row) const {
    const int columns = this->end - begin;
    const int destination =
        destination_of(row, columns, [&](int column) { return shared.pivot_positions[column]; });
    for (int j = 0; j < columns; ++j) {
      if (destination >= columns) at(destination, j) = at(row, j);
      at(row, j) = static_cast<Real>(shared.pivot_rows[row][j]);
    }
    this->pivots(begin + row) = this->first_row + begin + shared.pivot_positions[row];
  }
};

}  // namespace runnel::hpl::internal
