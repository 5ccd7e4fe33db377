#include <cublas_v2.h>

#include <string>

#include "backends/blas.hpp"
#include "support/error.hpp"

namespace runnel::backend {
namespace {

void check(cublasStatus_t status, const char* call) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw EnvironmentError(std::string(call) + " failed: " + cublasGetStatusString(status));
}

cublasOperation_t spell(Op op) { return op == Op::none ? CUBLAS_OP_N : CUBLAS_OP_T; }

class Cublas final : public Blas {
 public:
  explicit Cublas(cudaStream_t stream) {
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle), "cublasCreate");
    handle_.reset(handle);
    check(cublasSetStream(handle, stream), "cublasSetStream");
  }

  void gemm(Op op_a, Op op_b, int depth, double alpha, BlasMatrix<const double> a,
            BlasMatrix<const double> b, double beta, BlasMatrix<double> c) override {
    check(cublasDgemm(handle_.get(), spell(op_a), spell(op_b), c.rows, c.columns, depth, &alpha,
                      a.data, a.stride, b.data, b.stride, &beta, c.data, c.stride),
          "cublasDgemm");
  }

  void trsm(Triangular form, BlasMatrix<const double> t, BlasMatrix<double> b) override {
    const auto side = form.side == Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
    const auto fill =
        form.triangle == Triangle::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER;
    const auto diagonal = form.diagonal == Diagonal::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
    if (form.side == Side::left && b.columns == 1) {
      check(cublasDtrsv(handle_.get(), fill, spell(form.op), diagonal, b.rows, t.data, t.stride,
                        b.data, 1),
            "cublasDtrsv");
      return;
    }
    const double one = 1;
    check(cublasDtrsm(handle_.get(), side, fill, spell(form.op), diagonal, b.rows, b.columns, &one,
                      t.data, t.stride, b.data, b.stride),
          "cublasDtrsm");
  }

 private:
  std::unique_ptr<cublasContext, decltype(&cublasDestroy)> handle_{nullptr, cublasDestroy};
};

}  // namespace

std::unique_ptr<Blas> make_blas(void* native_stream) {
  return std::make_unique<Cublas>(static_cast<cudaStream_t>(native_stream));
}

}  // namespace runnel::backend
