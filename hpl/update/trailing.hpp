// The arithmetic on the columns right of a step. It works on transposes, as the matrix is stored.
#pragma once

#include "runnel/hpl/update/row_moves.hpp"

namespace runnel::hpl::internal {

/// A factored step, column-major, as one rank needs it.
template <class Real>
struct Factors {
  Matrix<Real> l11;
  Matrix<Real> l21;  ///< This rank's rows.
  const RowMoves& swaps;
};

inline constexpr Triangular inverse_of_l11{Side::right, Triangle::lower, Op::transpose,
                                           Diagonal::unit};

/// U12 = inverse(L11) A12.
template <class Real>
void solve_for_u(DeviceContext& device, MatrixView<const Real> l11, MatrixView<Real> u12) {
  device.trsm(inverse_of_l11, l11, u12);
}

/// A22 -= L21 U12.
template <class Real>
void subtract_product(DeviceContext& device, MatrixView<const Real> l21, MatrixView<const Real> u12,
                      MatrixView<Real> a22, Rounding rounding) {
  device.gemm(Op::none, Op::transpose, -1, u12, l21, 1, a22, rounding);
}

}  // namespace runnel::hpl::internal
