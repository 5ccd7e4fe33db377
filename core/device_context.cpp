#include "core/device_context.hpp"

#include <limits>
#include <string>

#include "core/portable_blas.hpp"
#include "support/error.hpp"

namespace runnel {
namespace {

template <class T>
backend::BlasMatrix<T> for_blas(const MatrixView<T>& view) {
  const auto stride = larger<std::size_t>(larger(view.stride_1(), view.extent(0)), 1);
  if (larger(stride, view.extent(1)) > std::numeric_limits<int>::max()) {
    throw UsageError("BLAS takes fewer than 2^31 rows and columns");
  }
  return {view.data(), view.extent_int(0), view.extent_int(1), static_cast<int>(stride)};
}

std::string shape(const MatrixView<const double>& view) {
  return std::to_string(rows_of(view)) + " x " + std::to_string(columns_of(view));
}

}  // namespace

DeviceContext::DeviceContext(void* native_stream, Kernels kernels)
    : native_stream_(native_stream),
      kernels_(kernels),
      space_(backend::execution_space_on(native_stream)),
      limits_(backend::device_limits()) {}

// Made on first use, since a handle takes memory and time that most lanes need not spend.
backend::Blas* DeviceContext::vendor_blas() {
  if (!blas_ && kernels_ == Kernels::tuned) blas_ = backend::make_blas(native_stream_);
  return blas_.get();
}

void DeviceContext::gemm(Op op_a, Op op_b, double alpha, const MatrixView<const double>& a,
                         const MatrixView<const double>& b, double beta,
                         const MatrixView<double>& c) {
  const auto left = detail::oriented(a, op_a);
  const auto right = detail::oriented(b, op_b);
  if (rows_of(left) != rows_of(c) || columns_of(right) != columns_of(c) ||
      columns_of(left) != rows_of(right)) {
    throw UsageError("gemm cannot combine A of " + shape(a) + ", B of " + shape(b) + " and C of " +
                     shape(c));
  }
  if (c.size() == 0) return;
  if (backend::Blas* blas = vendor_blas()) {
    blas->gemm(op_a, op_b, left.extent_int(1), alpha, for_blas(a), for_blas(b), beta, for_blas(c));
  } else {
    detail::portable_gemm(*this, alpha, left, right, beta, detail::oriented(c, Op::none));
  }
}

void DeviceContext::trsm(Triangular form, const MatrixView<const double>& t,
                         const MatrixView<double>& b) {
  const Index order = form.side == Side::left ? rows_of(b) : columns_of(b);
  if (rows_of(t) != order || columns_of(t) != order) {
    throw UsageError("trsm cannot combine T of " + shape(t) + " and B of " + shape(b));
  }
  if (b.size() == 0) return;
  if (backend::Blas* blas = vendor_blas()) {
    blas->trsm(form, for_blas(t), for_blas(b));
  } else {
    detail::portable_trsm(*this, form, t, b);
  }
}

}  // namespace runnel
