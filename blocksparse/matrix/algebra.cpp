#include "runnel/blocksparse/matrix/algebra.hpp"

#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse {
using namespace internal;
namespace {

struct Term {
  double factor;
  Structure structure;
  VectorView<const double> values;

  /// Null if there is no such block.
  KOKKOS_INLINE_FUNCTION const double* block_at(int row, int column) const {
    const Index block = structure.find(row, column);
    return block == Structure::absent ? nullptr : &values(structure.offsets(block));
  }
};

auto term_of(double factor, const BlockMatrix& matrix) {
  return bundle<Term>(factor, structure_of(matrix), in(matrix.values));
}

void add_values(DeviceContext& device, Term a, Term b, Structure sum, VectorView<double> values) {
  for_each_share(
      device, "add blocks", sum, rows_of(values), KOKKOS_LAMBDA(Index block, Share share) {
        const double* from_a = a.block_at(sum.rows(block), sum.columns(block));
        const double* from_b = b.block_at(sum.rows(block), sum.columns(block));
        double* target = &values(sum.offsets(block));
        const int volume = sum.volume_of(block);
        for (int v = share.first; v < volume; v += share.step) {
          target[v] = (from_a != nullptr ? a.factor * from_a[v] : 0) +
                      (from_b != nullptr ? b.factor * from_b[v] : 0);
        }
      });
}

void scale_values(DeviceContext& device, double factor, VectorView<const double> from,
                  VectorView<double> to) {
  device.for_each(
      "scale", rows_of(to), KOKKOS_LAMBDA(Index value) { to(value) = factor * from(value); });
}

void transpose_values(DeviceContext& device, Term from, Structure to, VectorView<double> values) {
  for_each_share(
      device, "transpose blocks", to, rows_of(values), KOKKOS_LAMBDA(Index block, Share share) {
        const double* source = from.block_at(to.columns(block), to.rows(block));
        double* target = &values(to.offsets(block));
        const int height = to.row_sizes(to.rows(block));
        const int width = to.column_sizes(to.columns(block));
        for (int v = share.first; v < height * width; v += share.step) {
          target[v] = source[v / height + v % height * width];
        }
      });
}

}  // namespace

BlockMatrix add(Runtime& runtime, double alpha, const BlockMatrix& a, double beta,
                const BlockMatrix& b) {
  require_equal(a.row_blocking, b.row_blocking, "the rows of the two terms");
  require_equal(a.column_blocking, b.column_blocking, "the columns of the two terms");
  BlockMatrix sum =
      with_pattern(runtime, a.row_blocking, a.column_blocking, union_pattern(runtime, a, b));
  index_lane(runtime).submit("add", add_values, term_of(alpha, a), term_of(beta, b),
                             structure_of(sum), out(sum.values));
  return sum;
}

BlockMatrix scaled(Runtime& runtime, double factor, const BlockMatrix& matrix) {
  BlockMatrix result = matrix;
  result.values = runtime.vector<double>("block values", matrix.values.size());
  index_lane(runtime).submit("scale", scale_values, factor, in(matrix.values), out(result.values));
  return result;
}

BlockMatrix internal::transposed_locally(Runtime& runtime, const BlockMatrix& matrix) {
  BlockMatrix result = with_pattern(runtime, matrix.column_blocking, matrix.row_blocking,
                                    transposed_pattern(runtime, matrix));
  index_lane(runtime).submit("transpose", transpose_values, term_of(1, matrix),
                             structure_of(result), out(result.values));
  return result;
}

}  // namespace runnel::blocksparse
