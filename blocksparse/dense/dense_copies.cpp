#include "runnel/blocksparse/dense/dense_copies.hpp"

namespace runnel::blocksparse::internal {
namespace {

/// The copies are bound by the memory's latency, so a thread reads this many values before it
/// writes any.
constexpr int in_flight = 8;

/// A row of op(block), as places among the matrix's values.
struct RowInBlock {
  Index first = Structure::absent;
  int step = 0;

  RowInBlock() = default;
  KOKKOS_INLINE_FUNCTION RowInBlock(const Structure& matrix, Op op, int down, int across, int row) {
    const bool plain = op == Op::none;
    const Index block = matrix.find(plain ? down : across, plain ? across : down);
    if (block == Structure::absent) return;
    const int height = matrix.row_sizes(plain ? down : across);
    first = matrix.offsets(block) + (plain ? row : Index{row} * height);
    step = plain ? height : 1;
  }
};

void label_elements(DeviceContext& device, VectorView<const Index> corners,
                    VectorView<int> block_of_element) {
  device.for_each(
      "label elements", rows_of(corners) - 1, KOKKOS_LAMBDA(Index block) {
        for (Index element = corners(block); element < corners(block + 1); ++element) {
          block_of_element(element) = static_cast<int>(block);
        }
      });
}

}  // namespace

// All three go in one copy, since the device idles during each.
std::array<DeviceAxis, 3> upload_axes(Runtime& runtime, const DensePlan& plan) {
  std::vector<Index> corners;
  for (const DenseAxis* axis : {&plan.m, &plan.n, &plan.k}) {
    corners.insert(corners.end(), axis->corners.begin(), axis->corners.end());
  }
  auto lane = index_lane(runtime);
  const auto all = runtime.vector_from("dense corners", corners, lane);
  Range part;
  const auto next = [&](const DenseAxis& axis) {
    part = part.next(static_cast<Index>(axis.corners.size()));
    const auto blocks = runtime.vector<int>("blocks of elements", axis.corners.back());
    lane.submit("label elements", label_elements, in(all.slice(part)), out(blocks));
    return DeviceAxis{axis, all.slice(part), blocks};
  };
  return {next(plan.m), next(plan.n), next(plan.k)};
}

// It goes by the dense copy's elements, so that small blocks still give whole sectors to write.
void scatter_blocks(DeviceContext& device, Structure matrix, VectorView<const double> values, Op op,
                    Strip down, Strip across, MatrixView<double> dense) {
  constexpr int run = 2 * in_flight;
  const Index height = rows_of(dense);
  device.for_each(
      "scatter blocks", height * ceil_div<Index>(columns_of(dense), run),
      KOKKOS_LAMBDA(Index item) {
        const Index i = item % height;
        const Index left = item / height * run;
        const auto width = static_cast<int>(smaller<Index>(run, columns_of(dense) - left));
        if (i >= down.elements()) {
          for (int j = 0; j < width; ++j) dense(i, left + j) = 0;
          return;
        }
        const int own = down.block_at(i);
        const auto inside = static_cast<int>(i - down.corner_of(own));
        double read[run];
        RowInBlock source;
        int corner = 0;
        int next_corner = 0;
        RUNNEL_UNROLL
        for (int j = 0; j < run; ++j) {
          if (j == next_corner && j < width) {
            const int other = across.block_at(left + j);
            source = RowInBlock(matrix, op, own, other, inside);
            corner = static_cast<int>(across.corner_of(other) - left);
            next_corner = static_cast<int>(across.corner_of(other + 1) - left);
          }
          const bool is_zero = source.first == Structure::absent || j >= width;
          read[j] = is_zero ? 0 : values(source.first + Index{j - corner} * source.step);
        }
        RUNNEL_UNROLL
        for (int j = 0; j < run; ++j) {
          if (j < width) dense(i, left + j) = read[j];
        }
      });
}

void gather_blocks(DeviceContext& device, double alpha, MatrixView<const double> transposed,
                   Strip rows, Strip columns, Range blocks, OldC old, Structure c,
                   VectorView<double> values) {
  for_each_share(
      device, "gather blocks", c.blocks(), rows_of(values), blocks,
      KOKKOS_LAMBDA(Index block, Share share) {
        const int row = c.rows(block);
        const int column = c.columns(block);
        if (column < columns.blocks.begin || column >= columns.blocks.end) return;
        const Index kept = old.beta != 0 ? old.structure.find(row, column) : Structure::absent;
        const bool copied = rows.places.has(row) && columns.places.has(column);
        const int height = c.row_sizes(row);
        const int volume = c.volume_of(block);
        const Index top = rows.corner_of(row);
        const Index left = columns.corner_of(column);
        double* target = &values(c.offsets(block));
        for (int first = share.first; first < volume; first += in_flight * share.step) {
          double sums[in_flight];
          RUNNEL_UNROLL
          for (int n = 0; n < in_flight; ++n) {
            const int v = first + n * share.step;
            sums[n] = copied && v < volume ? transposed(left + v / height, top + v % height) : 0;
          }
          RUNNEL_UNROLL
          for (int n = 0; n < in_flight; ++n) {
            const int v = first + n * share.step;
            if (v >= volume) break;
            const double before =
                kept == Structure::absent ? 0 : old.values(old.structure.offsets(kept) + v);
            target[v] = alpha * sums[n] + old.beta * before;
          }
        }
      });
}

}  // namespace runnel::blocksparse::internal
