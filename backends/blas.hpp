// The vendor's BLAS on one stream.
#pragma once

#include <memory>

#include "support/index.hpp"

namespace runnel {

enum class Op { none, transpose };
enum class Side { left, right };
enum class Triangle { lower, upper };
enum class Diagonal { unit, stored };

/// The triangular matrix T of a solve: op(T) X = B on the left, or X op(T) = B on the right.
struct Triangular {
  Side side;
  Triangle triangle;
  Op op;
  Diagonal diagonal;
};

namespace backend {

/// A column-major matrix, with the 32-bit extents that BLAS takes.
template <class T>
struct BlasMatrix {
  T* data;
  int rows;
  int columns;
  int stride;
};

class Blas {
 public:
  virtual ~Blas() = default;
  virtual void gemm(Op op_a, Op op_b, int depth, double alpha, BlasMatrix<const double> a,
                    BlasMatrix<const double> b, double beta, BlasMatrix<double> c) = 0;
  virtual void trsm(Triangular form, BlasMatrix<const double> t, BlasMatrix<double> b) = 0;
};

/// A handle and workspace for one stream; null where the build found no vendor library.
std::unique_ptr<Blas> make_blas(void* native_stream);

}  // namespace backend
}  // namespace runnel
