// Matrices made of some of another's blocks.
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

using FlagView = VectorView<const std::uint8_t>;

void place_kept(DeviceContext& device, FlagView keep, VectorView<Index> places) {
  device.prefix_sums("places of kept blocks", places, keep);
}

void list_kept(DeviceContext& device, Structure from, VectorView<const Index> places,
               VectorView<Index> row_starts, VectorView<int> rows, VectorView<int> columns,
               VectorView<Index> sources) {
  device.for_each(
      "kept row starts", rows_of(row_starts),
      KOKKOS_LAMBDA(Index row) { row_starts(row) = places(from.row_starts(row)); });
  device.for_each(
      "kept blocks", rows_of(from.columns), KOKKOS_LAMBDA(Index block) {
        const Index place = places(block);
        if (places(block + 1) == place) return;
        rows(place) = from.rows(block);
        columns(place) = from.columns(block);
        sources(place) = from.offsets(block);
      });
}

void copy_kept(DeviceContext& device, VectorView<const double> from,
               VectorView<const Index> sources, Structure to, VectorView<double> values) {
  for_each_share(
      device, "copy kept blocks", to, rows_of(values), KOKKOS_LAMBDA(Index block, Share share) {
        const double* source = &from(sources(block));
        double* target = &values(to.offsets(block));
        const int volume = to.volume_of(block);
        for (int v = share.first; v < volume; v += share.step) target[v] = source[v];
      });
}

void flag_within(DeviceContext& device, Structure matrix, FlagView rows, FlagView columns,
                 VectorView<std::uint8_t> keep) {
  device.for_each(
      "flag blocks", rows_of(keep), KOKKOS_LAMBDA(Index block) {
        keep(block) = rows(matrix.rows(block)) & columns(matrix.columns(block));
      });
}

}  // namespace

BlockMatrix kept_blocks(Runtime& runtime, const BlockMatrix& matrix,
                        const Vector<std::uint8_t>& keep) {
  auto lane = index_lane(runtime);
  const auto places = runtime.vector<Index>("places of kept blocks", matrix.blocks() + 1);
  lane.submit("place kept blocks", place_kept, in(keep), out(places));
  const Index kept = lane.download_last(places);
  if (kept == matrix.blocks()) return matrix;

  const Pattern pattern = make_pattern(
      runtime, runtime.vector<Index>("row starts", matrix.pattern.row_starts.size()), kept);
  const auto sources = runtime.vector<Index>("sources of kept blocks", kept);
  lane.submit("list kept blocks", list_kept, structure_of(matrix), in(places),
              out(pattern.row_starts), out(pattern.rows), out(pattern.columns), out(sources));
  BlockMatrix result = with_pattern(runtime, matrix.row_blocking, matrix.column_blocking, pattern);
  lane.submit("copy kept blocks", copy_kept, in(matrix.values), in(sources), structure_of(result),
              out(result.values));
  return result;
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

}  // namespace runnel::blocksparse
