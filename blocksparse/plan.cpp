#include "runnel/blocksparse/plan.hpp"

#include <tuple>

namespace runnel::blocksparse::internal {
namespace {

BlockMatrix index_of(const BlockMatrix& matrix) {
  BlockMatrix index = on_device_only(matrix);
  index.values = {};
  index.row_blocking.owners = matrix.row_blocking.owners;
  index.column_blocking.owners = matrix.column_blocking.owners;
  return index;
}

auto what_a_plan_follows(const MultiplyOptions& options) {
  return std::tuple(options.beta != 0, options.retain_sparsity, options.filter_eps > 0,
                    options.dense, options.matrix_instructions, options.batch_bytes,
                    options.copy_bytes);
}

void flag_difference(DeviceContext& device, VectorView<const int> one, VectorView<const int> other,
                     VectorView<int> differs) {
  device.for_each(
      "compare", rows_of(one), KOKKOS_LAMBDA(Index i) {
        if (one(i) != other(i)) differs(0) = 1;
      });
}

/// It waits, unless the matrices share their tables with the indices.
bool have_same_indices(Runtime& runtime, const std::array<BlockMatrix, 3>& indices,
                       const std::array<const BlockMatrix*, 3>& matrices) {
  std::vector<std::pair<Vector<int>, Vector<int>>> unknown;
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const BlockMatrix& one = indices[i];
    const BlockMatrix& other = *matrices[i];
    if (one.symmetry != other.symmetry || !have_same_owners(one.row_blocking, other.row_blocking) ||
        !have_same_owners(one.column_blocking, other.column_blocking)) {
      return false;
    }
    for (const auto& tables : {std::pair{one.row_blocking.sizes, other.row_blocking.sizes},
                               {one.column_blocking.sizes, other.column_blocking.sizes},
                               {one.pattern.rows, other.pattern.rows},
                               {one.pattern.columns, other.pattern.columns}}) {
      if (tables.first.size() != tables.second.size()) return false;
      if (tables.first.size() > 0 && !same_buffer(tables.first, tables.second))
        unknown.push_back(tables);
    }
  }
  if (unknown.empty()) return true;
  auto lane = index_lane(runtime);
  const auto differs = runtime.vector<int>("difference", 1);
  lane.fill(differs, 0);
  for (const auto& [one, other] : unknown)
    lane.submit("compare", flag_difference, in(one), in(other), inout(differs));
  return lane.download_last(differs) == 0;
}

}  // namespace

KeptPlan::KeptPlan(const ProcessGrid& grid, const BlockMatrix& a, const BlockMatrix& b,
                   const BlockMatrix& c, const MultiplyOptions& options)
    : plan{Panels(grid, a, b, c, options.copy_bytes)},
      lanes_(&grid.lanes()),
      indices_{index_of(a), index_of(b), index_of(c)},
      options_(options) {
  if (options.filter_eps == 0)
    plan.local.kept_bytes = ceil_div<Index>(options.copy_bytes, plan.panels.stages());
}

bool KeptPlan::serves(const KeptPlan* kept, const ProcessGrid& grid, const BlockMatrix& a,
                      const BlockMatrix& b, const BlockMatrix& c, const MultiplyOptions& options) {
  const bool serves_here = kept != nullptr && kept->lanes_ == &grid.lanes() &&
                           what_a_plan_follows(kept->options_) == what_a_plan_follows(options) &&
                           have_same_indices(grid.runtime(), kept->indices_, {&a, &b, &c});
  return grid.reduce(serves_here ? 1 : 0, Reduction::min) != 0;
}

}  // namespace runnel::blocksparse::internal
