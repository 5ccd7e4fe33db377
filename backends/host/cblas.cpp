#include <cblas.h>

#include "backends/blas.hpp"

namespace runnel::backend {
namespace {

CBLAS_TRANSPOSE spell(Op op) { return op == Op::none ? CblasNoTrans : CblasTrans; }

class Cblas final : public Blas {
 public:
  void gemm(Op op_a, Op op_b, int depth, double alpha, BlasMatrix<const double> a,
            BlasMatrix<const double> b, double beta, BlasMatrix<double> c) override {
    cblas_dgemm(CblasColMajor, spell(op_a), spell(op_b), c.rows, c.columns, depth, alpha, a.data,
                a.stride, b.data, b.stride, beta, c.data, c.stride);
  }

  void trsm(Triangular form, BlasMatrix<const double> t, BlasMatrix<double> b) override {
    cblas_dtrsm(CblasColMajor, form.side == Side::left ? CblasLeft : CblasRight,
                form.triangle == Triangle::lower ? CblasLower : CblasUpper, spell(form.op),
                form.diagonal == Diagonal::unit ? CblasUnit : CblasNonUnit, b.rows, b.columns, 1.0,
                t.data, t.stride, b.data, b.stride);
  }
};

}  // namespace

std::unique_ptr<Blas> make_blas(void* /*native_stream*/) { return std::make_unique<Cblas>(); }

}  // namespace runnel::backend
