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
  k_ = k;
  a_.emplace(runtime, grid.lanes().row, of_a, a);
  b_.emplace(runtime, grid.lanes().column, of_b, b);
}

Factors Panels::index(const BlockMatrix& a, const BlockMatrix& b, const MultiplyOptions& options) {
  Runtime& runtime = grid_.runtime();
  const bool filters = options.filter_eps > 0;
  const auto none = runtime.vector<float>("no filter", 0);
  Factors all{on_device_only(a), on_device_only(b), none, none, none, first_columns_};
  if (filters) std::tie(all.a_norms, all.b_norms) = squared_norms(runtime, a, b, options.alpha);
  if (!a_) {
    if (filters)
      all.row_thresholds = row_thresholds(grid_, a.pattern.row_starts, options.filter_eps);
    return all;
  }

  // Everything is sent before the index lane waits for any of it, so that it all takes one round.
  if (filters) {
    all.a_norms = a_->ship_all(all.a_norms);
    all.b_norms = b_->ship_all(all.b_norms);
    all.row_thresholds = row_thresholds(grid_, picked(runtime, a.pattern.row_starts, rows_->global),
                                        options.filter_eps);
  }
  all.a = a_->merged(a, *rows_, *k_);
  all.b = b_->merged(b, *k_, *columns_);
  if (filters) {
    all.a_norms = a_->in_order(all.a_norms);
    all.b_norms = b_->in_order(all.b_norms);
  }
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
