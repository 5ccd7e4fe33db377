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
      device, "pack blocks", matrix.blocks(), rows_of(packed_values),
      KOKKOS_LAMBDA(Index block, Share share) {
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

void pack(Runtime& runtime, BlockMatrix& matrix, Side side, const Vector<Index>& offsets,
          Index size) {
  const auto values = runtime.vector<double>("packed values", size);
  copy_lane(runtime).submit("pack blocks", pack_values, structure_of(matrix), in(matrix.values),
                            side, in(offsets), out(values));
  matrix.offsets = offsets;
  matrix.values = values;
}

double growth(const Blocking& blocking, int multiple) {
  Index plain = 0;
  Index padded = 0;
  for (const auto& [size, count] : blocking.counts_by_size) {
    plain += count * size;
    padded += count * round_up(size, multiple);
  }
  return static_cast<double>(padded) / static_cast<double>(plain);
}

}  // namespace

std::optional<Packing> plan_packing(Runtime& runtime, const Factors& factors, Index products,
                                    const MultiplyOptions& options) {
  const BlockMatrix& a = factors.a;
  const BlockMatrix& b = factors.b;
  const bool uses_unit =
      Unit::available && options.matrix_instructions && runtime.options().kernels == Kernels::tuned;
  if (!uses_unit || 2 * products <= least_uses * (a.blocks() + b.blocks())) return std::nullopt;
  const double worst_growth =
      growth(a.column_blocking, slice_depth) *
      larger(growth(a.row_blocking, Unit::tile), growth(b.column_blocking, Unit::tile));
  if (worst_growth > most_padding) return std::nullopt;

  auto lane = index_lane(runtime);
  const auto sizes = runtime.host_vector<Index>("packed sizes", 2);
  const auto lay_out = [&](const BlockMatrix& matrix, Side side, Range size) {
    auto offsets = runtime.vector<Index>("packed offsets", matrix.blocks() + 1);
    lane.submit("lay out", lay_out_packed, structure_of(matrix), side, out(offsets));
    lane.copy(offsets.slice({matrix.blocks(), offsets.size()}), sizes.slice(size));
    return offsets;
  };
  const Vector<Index> a_offsets = lay_out(a, Side::left, {0, 1});
  const Vector<Index> b_offsets = lay_out(b, Side::right, {1, 2});
  runtime.wait(sizes);
  if ((sizes(0) + sizes(1)) * Index{sizeof(double)} > options.copy_bytes) return std::nullopt;
  return Packing{a_offsets, b_offsets, sizes(0), sizes(1)};
}

Factors packed(Runtime& runtime, Factors factors, const Packing& packing) {
  pack(runtime, factors.a, Side::left, packing.a_offsets, packing.a_values);
  pack(runtime, factors.b, Side::right, packing.b_offsets, packing.b_values);
  return factors;
}

}  // namespace runnel::blocksparse::internal
