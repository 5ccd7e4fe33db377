#pragma once

#include "runnel/core/device/blas_calls.hpp"

namespace runnel {

/// What the body of a host task works with: the host's BLAS, called as a DeviceContext's is.
class HostContext {
 public:
  template <class T>
  void gemm(Op op_a, Op op_b, double alpha, const internal::ConstLike<HostMatrixView<T>>& a,
            const internal::ConstLike<HostMatrixView<T>>& b, double beta,
            const HostMatrixView<T>& c) {
    const auto call = internal::gemm_call(op_a, op_b, alpha, a, b, beta, c, Rounding::none);
    if (c.size() > 0) backend::make_host_blas()->run(call);
  }

  template <class T>
  void trsm(Triangular form, const internal::ConstLike<HostMatrixView<T>>& t,
            const HostMatrixView<T>& b) {
    const auto call = internal::trsm_call(form, t, b);
    if (b.size() > 0) backend::make_host_blas()->run(call);
  }
};

}  // namespace runnel
