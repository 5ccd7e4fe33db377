#include <cblas.h>

#include "backends/blas.hpp"
#include "backends/build_info.hpp"

namespace runnel::backend {
namespace {

CBLAS_TRANSPOSE spell(Op op) { return op == Op::none ? CblasNoTrans : CblasTrans; }

class Cblas final : public Blas {
 public:
  void run(const Gemm<double>& call) override { gemm(cblas_dgemm, call); }
  void run(const Gemm<float>& call) override { gemm(cblas_sgemm, call); }
  void run(const Trsm<double>& call) override { trsm(cblas_dtrsm, call); }
  void run(const Trsm<float>& call) override { trsm(cblas_strsm, call); }

 private:
  template <class Function, class T>
  static void gemm(Function function, const Gemm<T>& call) {
    const auto& [op_a, op_b, depth, alpha, a, b, beta, c, rounding] = call;
    function(CblasColMajor, spell(op_a), spell(op_b), c.rows, c.columns, depth, alpha, a.data,
             a.stride, b.data, b.stride, beta, c.data, c.stride);
  }

  template <class Function, class T>
  static void trsm(Function function, const Trsm<T>& call) {
    const auto& [form, t, b] = call;
    function(CblasColMajor, form.side == Side::left ? CblasLeft : CblasRight,
             form.triangle == Triangle::lower ? CblasLower : CblasUpper, spell(form.op),
             form.diagonal == Diagonal::unit ? CblasUnit : CblasNonUnit, b.rows, b.columns, 1,
             t.data, t.stride, b.data, b.stride);
  }
};

}  // namespace

std::unique_ptr<Blas> make_host_blas() { return std::make_unique<Cblas>(); }

#if !RUNNEL_BACKEND_CUDA && !RUNNEL_BACKEND_HIP
std::unique_ptr<Blas> make_blas(void* /*native_stream*/) { return make_host_blas(); }
#endif

}  // namespace runnel::backend
