#include "runnel/blocksparse/distribution/panels.hpp"

#include "runnel/blocksparse/distribution/routing.hpp"
#include "runnel/blocksparse/matrix/indexing.hpp"

namespace runnel::blocksparse::internal {

Panels::Panels(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
               const BlockMatrix& c, Index copy_bytes)
    : grid_(grid), first_columns_(grid.runtime().vector<int>("first columns", 0)) {
  Runtime& runtime = grid.runtime();
  if (c.symmetry != Symmetry::none) {
    const Numbering& rows = rows_on(grid, c.row_blocking).own;
    first_columns_ = picked(runtime, columns_on(grid, c.column_blocking).own.local, rows.global);
  }
  if (grid.ranks() == 1) return;
  rows_ = rows_on(grid, c.row_blocking).own;
  columns_ = columns_on(grid, c.column_blocking).own;
  const auto [of_a, of_b, k] = route_blocks(grid, a, b, c, copy_bytes);
  // Both indices are sent before the index lane waits for either.
  a_.emplace(runtime, grid.lanes().row, of_a, a);
  b_.emplace(runtime, grid.lanes().column, of_b, b);
  a_->merge(a, *rows_, k);
  b_->merge(b, k, *columns_);
}

Factors Panels::index(const BlockMatrix& a, const BlockMatrix& b,
                      const MultiplyOptions& options) const {
  Runtime& runtime = grid_.runtime();
  const auto none = runtime.vector<float>("no filter", 0);
  Factors all{a_ ? a_->index() : on_device_only(a),
              b_ ? b_->index() : on_device_only(b),
              none,
              none,
              none,
              first_columns_};
  if (options.filter_eps == 0) return all;
  const Vector<Index>& row_starts = a.pattern.row_starts;
  all.row_thresholds = row_thresholds(
      grid_, rows_ ? picked(runtime, row_starts, rows_->global) : row_starts, options.filter_eps);
  const auto [a_norms, b_norms] = squared_norms(runtime, a, b, options.alpha);
  all.a_norms = a_ ? a_->norms(a_norms) : a_norms;
  all.b_norms = b_ ? b_->norms(b_norms) : b_norms;
  return all;
}

Factors Panels::fetch(int stage, const Factors& index, const BlockMatrix& a,
                      const BlockMatrix& b) const {
  Factors panels = index;
  if (a_) std::tie(panels.a, panels.a_norms) = a_->fetch(stage, a, index.a_norms);
  if (b_) std::tie(panels.b, panels.b_norms) = b_->fetch(stage, b, index.b_norms);
  return panels;
}

BlockMatrix Panels::to_local(const BlockMatrix& c) const {
  return rows_ ? numbered_locally(grid_.runtime(), c, *rows_, *columns_) : on_device_only(c);
}

BlockMatrix Panels::to_global(const BlockMatrix& local, const BlockMatrix& like) const {
  return {
      like.row_blocking,
      like.column_blocking,
      rows_ ? numbered_globally(grid_.runtime(), local.pattern, *rows_, *columns_) : local.pattern,
      local.offsets,
      local.values,
      like.symmetry};
}

}  // namespace runnel::blocksparse::internal
