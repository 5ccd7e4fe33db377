#pragma once

#include <memory>

#include "runnel/backends/blas.hpp"
#include "runnel/backends/blocks.hpp"
#include "runnel/backends/devices.hpp"
#include "runnel/core/options.hpp"
#include "runnel/core/views.hpp"

namespace runnel {

using Team = Kokkos::TeamPolicy<ExecutionSpace>::member_type;

namespace internal {

template <class T, class Term>
struct PrefixSums {
  using value_type = T;

  KOKKOS_INLINE_FUNCTION void operator()(Index i, T& sum, bool is_final) const {
    const T own = i + 1 < rows_of(sums) ? static_cast<T>(term(i)) : 0;
    if (is_final) sums(i) = sum;
    sum += own;
  }

  VectorView<T> sums;
  Term term;
};

}  // namespace internal

/// What the body of a device task works with. All that it launches must go to this lane's stream.
class DeviceContext {
  // Kokkos would pass larger functors through one constant buffer, which serialises the lanes.
  using LightWeight = Kokkos::Experimental::WorkItemProperty::HintLightWeight_t;

 public:
  using RangePolicy = Kokkos::RangePolicy<ExecutionSpace, Kokkos::IndexType<Index>, LightWeight>;
  using TeamPolicy = Kokkos::TeamPolicy<ExecutionSpace, LightWeight>;

  DeviceContext(void* native_stream, Kernels kernels);

  const ExecutionSpace& space() const { return space_; }
  Kernels kernels() const { return kernels_; }
  const backend::DeviceLimits& limits() const { return limits_; }

  /// The lane's cudaStream_t or hipStream_t, for hand-written kernels. Null on the host.
  template <class Stream>
  Stream native_stream() const {
    return static_cast<Stream>(native_stream_);
  }

  RangePolicy range(Index count) const { return {space_, 0, count}; }

  /// Teams of `gpu_threads` threads on a GPU, and of one on the host.
  TeamPolicy teams(Index count, int gpu_threads) const {
    return {space_, static_cast<int>(count), build::has_gpu ? gpu_threads : 1};
  }

  /// Calls `kernel(i)` for each i below `count`.
  template <class Kernel>
  void for_each(const char* label, Index count, const Kernel& kernel) const {
    Kokkos::parallel_for(label, range(count), kernel);
  }

  /// Sets each sums(i) to term(0) + ... + term(i - 1). `sums` itself can be `term`.
  template <class T, class Term>
  void prefix_sums(const char* label, const VectorView<T>& sums, const Term& term) const {
    Kokkos::parallel_scan(label, range(rows_of(sums)), internal::PrefixSums<T, Term>{sums, term});
  }

  /// Launches a kernel written for backends/blocks.hpp.
  template <class Kernel>
  void launch(const char* label, const backend::Grid& grid, const Kernel& kernel) const {
    backend::launch(space_, native_stream_, label, grid, kernel);
  }

  /// C = alpha op(A) op(B) + beta C, in double or single precision.
  template <class T>
  void gemm(Op op_a, Op op_b, double alpha, const internal::ConstLike<MatrixView<T>>& a,
            const internal::ConstLike<MatrixView<T>>& b, double beta, const MatrixView<T>& c,
            Rounding rounding = Rounding::none);

  /// Overwrites B with the solution of the triangular system.
  template <class T>
  void trsm(Triangular form, const internal::ConstLike<MatrixView<T>>& t, const MatrixView<T>& b);

 private:
  backend::Blas* vendor_blas();

  void* native_stream_;
  Kernels kernels_;
  ExecutionSpace space_;
  backend::DeviceLimits limits_;
  std::unique_ptr<backend::Blas> blas_;
};

}  // namespace runnel
