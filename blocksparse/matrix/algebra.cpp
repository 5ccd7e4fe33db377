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
      device, "add blocks", sum.blocks(), rows_of(values), KOKKOS_LAMBDA(Index block, Share share) {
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

/// Each block is that of `upright` if there is one, and otherwise the mirror image of one of
/// `other`.
void mirror_values(DeviceContext& device, Term upright, Term other, Structure to,
                   VectorView<double> values) {
  for_each_share(
      device, "transpose blocks", to.blocks(), rows_of(values),
      KOKKOS_LAMBDA(Index block, Share share) {
        const int row = to.rows(block);
        const int column = to.columns(block);
        const int height = to.row_sizes(row);
        const int width = to.column_sizes(column);
        double* target = &values(to.offsets(block));
        if (const double* source = upright.block_at(row, column)) {
          for (int v = share.first; v < height * width; v += share.step) target[v] = source[v];
          return;
        }
        const double* source = other.block_at(column, row);
        for (int v = share.first; v < height * width; v += share.step) {
          target[v] = other.factor * source[v / height + v % height * width];
        }
      });
}

}  // namespace

BlockMatrix add(Runtime& runtime, double alpha, const BlockMatrix& a, double beta,
                const BlockMatrix& b) {
  require_equal(a.row_blocking, b.row_blocking, "the rows of the two terms");
  require_equal(a.column_blocking, b.column_blocking, "the columns of the two terms");
  if (a.symmetry != b.symmetry) {
    throw UsageError("the two terms differ in symmetry; pass them through desymmetrized()");
  }
  if (!have_same_owners(a.row_blocking, b.row_blocking) ||
      !have_same_owners(a.column_blocking, b.column_blocking)) {
    throw UsageError("the two terms differ in distribution; pass one through distributed()");
  }
  BlockMatrix sum = with_pattern(runtime, a.row_blocking, a.column_blocking,
                                 union_pattern(runtime, a.pattern, b));
  sum.symmetry = a.symmetry;
  copy_lane(runtime).submit("add", add_values, term_of(alpha, a), term_of(beta, b),
                            structure_of(sum), out(sum.values));
  return sum;
}

BlockMatrix scaled(Runtime& runtime, double factor, const BlockMatrix& matrix) {
  BlockMatrix result = matrix;
  result.values = runtime.vector<double>("block values", matrix.values.size());
  copy_lane(runtime).submit("scale", scale_values, factor, in(matrix.values), out(result.values));
  return result;
}

BlockMatrix internal::transposed_locally(Runtime& runtime, const BlockMatrix& matrix) {
  const BlockMatrix none = without_blocks(runtime, matrix.column_blocking, matrix.row_blocking);
  return with_mirror_images(runtime, none, matrix);
}

BlockMatrix internal::with_mirror_images(Runtime& runtime, const BlockMatrix& triangle,
                                         const BlockMatrix& others) {
  Pattern pattern = transposed_pattern(runtime, others);
  if (triangle.blocks() > 0) pattern = union_pattern(runtime, pattern, triangle);
  BlockMatrix result =
      with_pattern(runtime, triangle.row_blocking, triangle.column_blocking, pattern);
  const double sign = triangle.symmetry == Symmetry::antisymmetric ? -1 : 1;
  copy_lane(runtime).submit("transpose", mirror_values, term_of(1, triangle), term_of(sign, others),
                            structure_of(result), out(result.values));
  return result;
}

}  // namespace runnel::blocksparse
