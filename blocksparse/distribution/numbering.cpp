#include "runnel/blocksparse/distribution/numbering.hpp"

#include <algorithm>

#include "runnel/blocksparse/distribution/ownership.hpp"
#include "runnel/blocksparse/matrix/indexing.hpp"

namespace runnel::blocksparse::internal {
namespace {

void number_flagged(DeviceContext& device, VectorView<const std::uint8_t> flags,
                    VectorView<int> local, VectorView<int> global) {
  device.prefix_sums("local numbers", local, flags);
  device.for_each(
      "global numbers", rows_of(local), KOKKOS_LAMBDA(Index block) {
        if (block == rows_of(flags) || flags(block) != 0)
          global(local(block)) = static_cast<int>(block);
      });
}

Blocking with_tables(const Blocking& blocking, Vector<int> sizes, Vector<std::uint8_t> kinds) {
  return {{}, blocking.common_sizes, std::move(sizes), std::move(kinds), blocking.counts_by_size};
}

/// `peers` is the grid's P or its Q, and `place` is this rank's among them.
const DimensionOnGrid& dimension_on(const ProcessGrid& grid, const Blocking& blocking, int peers,
                                    int place) {
  auto& known = blocking.owners->on_grids[{grid.p(), grid.q(), peers, place}];
  if (known) return *known;
  const std::vector<int> owners =
      owners_among(grid, peers, blocking.host_sizes, blocking.owners->given);
  const Flags is_own = flags_of(owners, place);

  Runtime& runtime = grid.runtime();
  auto lane = index_lane(runtime);
  known = std::make_shared<DimensionOnGrid>(DimensionOnGrid{
      runtime.vector_from("owners", owners, lane),
      numbering_of(runtime, blocking, runtime.vector_from("own blocks", is_own, lane),
                   std::count(is_own.begin(), is_own.end(), 1))});
  return *known;
}

}  // namespace

Numbering numbering_of(Runtime& runtime, const Blocking& whole, const Vector<std::uint8_t>& flags,
                       Index count) {
  const auto local = runtime.vector<int>("local numbers", whole.count() + 1);
  const auto global = runtime.vector<int>("global numbers", count + 1);
  index_lane(runtime).submit("number blocks", number_flagged, in(flags), out(local), out(global));
  const auto blocks = global.slice({0, count});
  return {with_tables(whole, picked(runtime, whole.sizes, blocks),
                      picked(runtime, whole.kinds, blocks)),
          local, global};
}

const DimensionOnGrid& rows_on(const ProcessGrid& grid, const Blocking& blocking) {
  return dimension_on(grid, blocking, grid.p(), grid.row());
}

const DimensionOnGrid& columns_on(const ProcessGrid& grid, const Blocking& blocking) {
  return dimension_on(grid, blocking, grid.q(), grid.column());
}

BlockMatrix on_device_only(const BlockMatrix& matrix) {
  const auto& [rows, columns, pattern, offsets, values, symmetry] = matrix;
  return {with_tables(rows, rows.sizes, rows.kinds),
          with_tables(columns, columns.sizes, columns.kinds),
          pattern,
          offsets,
          values,
          symmetry};
}

BlockMatrix numbered_locally(Runtime& runtime, const BlockMatrix& matrix, const Numbering& rows,
                             const Numbering& columns) {
  const Pattern& whole = matrix.pattern;
  const Pattern pattern{picked(runtime, whole.row_starts, rows.global),
                        picked(runtime, rows.local, whole.rows),
                        picked(runtime, columns.local, whole.columns)};
  return {rows.blocking, columns.blocking, pattern, matrix.offsets, matrix.values, matrix.symmetry};
}

Pattern numbered_globally(Runtime& runtime, const Pattern& pattern, const Numbering& rows,
                          const Numbering& columns) {
  return {picked(runtime, pattern.row_starts, rows.local),
          picked(runtime, rows.global, pattern.rows),
          picked(runtime, columns.global, pattern.columns)};
}

}  // namespace runnel::blocksparse::internal
