// Matrices made of some of another's blocks.
#include "runnel/blocksparse/matrix/selection.hpp"

#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/matrix/indexing.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

using FlagView = VectorView<const std::uint8_t>;

void place_labelled(DeviceContext& device, FlagView labels, int wanted, VectorView<Index> places) {
  device.prefix_sums(
      "places of selected blocks", places,
      KOKKOS_LAMBDA(Index block) { return labels(block) == wanted ? 1 : 0; });
}

void list_selected(DeviceContext& device, VectorView<const int> all_rows,
                   VectorView<const int> all_columns, VectorView<const Index> places,
                   VectorView<int> rows, VectorView<int> columns, VectorView<Index> blocks) {
  device.for_each(
      "selected blocks", rows_of(all_columns), KOKKOS_LAMBDA(Index block) {
        const Index place = places(block);
        if (places(block + 1) == place) return;
        rows(place) = all_rows(block);
        columns(place) = all_columns(block);
        blocks(place) = block;
      });
}

void flag_within(DeviceContext& device, Structure matrix, FlagView rows, FlagView columns,
                 VectorView<std::uint8_t> keep) {
  device.for_each(
      "flag blocks", rows_of(keep), KOKKOS_LAMBDA(Index block) {
        keep(block) = rows(matrix.rows(block)) & columns(matrix.columns(block));
      });
}

void flag_upper(DeviceContext& device, Structure matrix, VectorView<std::uint8_t> keep) {
  device.for_each(
      "flag blocks", rows_of(keep), KOKKOS_LAMBDA(Index block) {
        keep(block) = matrix.rows(block) <= matrix.columns(block) ? 1 : 0;
      });
}

}  // namespace

Selection internal::labelled(Runtime& runtime, const Pattern& pattern,
                             const Vector<std::uint8_t>& labels, int wanted,
                             std::optional<Index> count) {
  auto lane = index_lane(runtime);
  const auto places = runtime.vector<Index>("places of selected blocks", labels.size() + 1);
  lane.submit("place blocks", place_labelled, in(labels), wanted, out(places));
  const Index blocks = count ? *count : lane.download_last(places);
  Selection some{make_pattern(runtime, picked(runtime, places, pattern.row_starts), blocks),
                 runtime.vector<Index>("selected blocks", blocks)};
  lane.submit("list selected blocks", list_selected, in(pattern.rows), in(pattern.columns),
              in(places), out(some.pattern.rows), out(some.pattern.columns), out(some.blocks));
  return some;
}

void internal::copy_blocks(DeviceContext& device, VectorView<const double> from,
                           VectorView<const Index> sources, VectorView<const Index> offsets,
                           VectorView<double> to) {
  for_each_share(
      device, "copy blocks", rows_of(sources), rows_of(to),
      KOKKOS_LAMBDA(Index block, Share share) {
        const double* source = &from(sources(block));
        double* target = &to(offsets(block));
        const auto volume = static_cast<int>(offsets(block + 1) - offsets(block));
        for (int v = share.first; v < volume; v += share.step) target[v] = source[v];
      });
}

BlockMatrix internal::compacted(Runtime& runtime, const BlockMatrix& loose) {
  BlockMatrix result =
      with_pattern(runtime, loose.row_blocking, loose.column_blocking, loose.pattern);
  result.symmetry = loose.symmetry;
  copy_lane(runtime).submit("copy blocks", copy_blocks, in(loose.values),
                            in(loose.offsets.slice({0, loose.blocks()})), in(result.offsets),
                            out(result.values));
  return result;
}

BlockMatrix kept_blocks(Runtime& runtime, const BlockMatrix& matrix,
                        const Vector<std::uint8_t>& keep) {
  const auto [pattern, blocks] = labelled(runtime, matrix.pattern, keep, 1);
  if (blocks.size() == matrix.blocks()) return matrix;
  return compacted(runtime,
                   {matrix.row_blocking, matrix.column_blocking, pattern,
                    picked(runtime, matrix.offsets, blocks), matrix.values, matrix.symmetry});
}

BlockMatrix blocks_within(Runtime& runtime, const BlockMatrix& matrix, const Flags& rows,
                          const Flags& columns) {
  auto lane = index_lane(runtime);
  const auto keep = runtime.vector<std::uint8_t>("kept blocks", matrix.blocks());
  lane.submit("flag blocks", flag_within, structure_of(matrix),
              in(runtime.vector_from("row flags", rows, lane)),
              in(runtime.vector_from("column flags", columns, lane)), out(keep));
  return kept_blocks(runtime, matrix, keep);
}

BlockMatrix upper_triangle(Runtime& runtime, const BlockMatrix& matrix, Symmetry symmetry) {
  require_equal(matrix.row_blocking, matrix.column_blocking, "the rows and the columns");
  const auto keep = runtime.vector<std::uint8_t>("kept blocks", matrix.blocks());
  index_lane(runtime).submit("flag blocks", flag_upper, structure_of(matrix), out(keep));
  BlockMatrix result = kept_blocks(runtime, matrix, keep);
  result.symmetry = symmetry;
  return result;
}

}  // namespace runnel::blocksparse
