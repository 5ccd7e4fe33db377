#include "runnel/blocksparse/kernels/packing.hpp"

#include "runnel/backends/matrix_unit.hpp"

namespace runnel::blocksparse::internal {
namespace {

using Unit = backend::MatrixUnit;

constexpr int slice_depth = steps_per_slice * Unit::depth;
constexpr double most_padding = 1.25;
constexpr Index least_uses = 24;

struct PackedShape {
  int outer;  ///< The block's rows in A, or its columns in B.
  int depth;

  KOKKOS_INLINE_FUNCTION PackedShape(const Structure& matrix, Side side, Index block) {
    const int height = matrix.row_sizes(matrix.rows(block));
    const int width = matrix.column_sizes(matrix.columns(block));
    outer = side == Side::left ? height : width;
    depth = side == Side::left ? width : height;
  }

  KOKKOS_INLINE_FUNCTION int slices() const { return ceil_div(depth, +slice_depth); }
  KOKKOS_INLINE_FUNCTION int volume() const {
    return round_up(outer, +Unit::tile) * slices() * slice_depth;
  }
};

void lay_out_packed(DeviceContext& device, Structure matrix, Side side, VectorView<Index> offsets) {
  device.prefix_sums(
      "packed offsets", offsets,
      KOKKOS_LAMBDA(Index block) { return PackedShape(matrix, side, block).volume(); });
}

void pack_values(DeviceContext& device, Structure matrix, VectorView<const double> values,
                 Side side, VectorView<const Index> offsets, VectorView<double> packed_values) {
  for_each_share(
      device, "pack blocks", matrix, rows_of(values), KOKKOS_LAMBDA(Index block, Share share) {
        const PackedShape shape(matrix, side, block);
        const double* source = &values(matrix.offsets(block));
        double* target = &packed_values(offsets(block));
        for (int v = share.first; v < shape.volume(); v += share.step) {
          const int step = v % steps_per_slice;
          const int member = v / steps_per_slice % Unit::group_size;
          const int slice = v / steps_per_slice / Unit::group_size;
          const int i = slice / shape.slices() * Unit::tile + Unit::operand_index(member);
          const int k = slice % shape.slices() * slice_depth + step * Unit::depth +
                        Unit::operand_depth(member);
          const bool inside = i < shape.outer && k < shape.depth;
          target[v] =
              !inside ? 0 : source[side == Side::left ? i + k * shape.outer : k + i * shape.depth];
        }
      });
}

BlockMatrix packed_matrix(Runtime& runtime, const BlockMatrix& matrix, Side side) {
  auto lane = index_lane(runtime);
  BlockMatrix result = matrix;
  result.offsets = runtime.vector<Index>("packed offsets", matrix.blocks() + 1);
  lane.submit("lay out", lay_out_packed, structure_of(matrix), side, out(result.offsets));
  result.values = runtime.vector<double>("packed values", lane.download_last(result.offsets));
  lane.submit("pack blocks", pack_values, structure_of(matrix), in(matrix.values), side,
              in(result.offsets), out(result.values));
  return result;
}

double growth(const Blocking& blocking, int multiple) {
  double padded = 0;
  for (const int size : blocking.host_sizes) padded += round_up(size, multiple);
  return padded / static_cast<double>(extent_of(blocking.host_sizes));
}

}  // namespace

bool packing_pays(Runtime& runtime, const Factors& factors, Index products,
                  const MultiplyOptions& options) {
  const BlockMatrix& a = factors.a;
  const BlockMatrix& b = factors.b;
  const bool uses_unit =
      Unit::available && options.matrix_instructions && runtime.options().kernels == Kernels::tuned;
  if (!uses_unit || 2 * products <= least_uses * (a.blocks() + b.blocks())) return false;
  const double worst_growth =
      growth(a.column_blocking, slice_depth) *
      larger(growth(a.row_blocking, Unit::tile), growth(b.column_blocking, Unit::tile));
  const double bytes =
      worst_growth * sizeof(double) * static_cast<double>(a.values.size() + b.values.size());
  return worst_growth <= most_padding && bytes <= static_cast<double>(options.copy_bytes);
}

Factors packed(Runtime& runtime, Factors factors) {
  factors.a = packed_matrix(runtime, factors.a, Side::left);
  factors.b = packed_matrix(runtime, factors.b, Side::right);
  return factors;
}

}  // namespace runnel::blocksparse::internal
