#pragma once

#include <memory>

#include "runnel/backends/blas.hpp"
#include "runnel/backends/blocks.hpp"
#include "runnel/backends/devices.hpp"
#include "runnel/core/device/prefix_sums.hpp"
#include "runnel/core/device/reduce.hpp"
#include "runnel/core/options.hpp"

namespace runnel {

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

  /// Kernels and BLAS calls so far. Each policy that was asked for counts as a kernel.
  Index launches() const { return launches_; }

  RangePolicy range(Index count) const {
    ++launches_;
    return {space_, 0, count};
  }

  /// Teams of `gpu_threads` threads on a GPU, each with that many vector lanes, and of one thread
  /// on the host.
  TeamPolicy teams(Index count, int gpu_threads, int gpu_vector_length = 1) const {
    ++launches_;
    if constexpr (!build::has_gpu) gpu_threads = gpu_vector_length = 1;
    return {space_, static_cast<int>(count), gpu_threads, gpu_vector_length};
  }

  /// The same, for a kernel whose registers are to be shared out among `MinTeams` teams of at most
  /// `MaxThreads` threads. HIP otherwise leaves room for 1,024 threads, and a large kernel spills.
  template <unsigned MaxThreads, unsigned MinTeams = 0>
  auto bounded_teams(Index count, int gpu_threads, int gpu_vector_length = 1) const {
    using Bounds = Kokkos::LaunchBounds<MaxThreads, MinTeams>;
    return Kokkos::TeamPolicy<ExecutionSpace, Bounds, LightWeight>(
        teams(count, gpu_threads, gpu_vector_length));
  }

  /// Calls `kernel(i)` for each i below `count`.
  template <class Kernel>
  void for_each(const char* label, Index count, const Kernel& kernel) const {
    if constexpr (!build::has_gpu) {
      // One thread with no profiler to tell gains nothing from a launch, which takes a microsecond.
      if (one_thread_ && !Kokkos::Tools::profileLibraryLoaded()) return loop(count, kernel);
    }
    Kokkos::parallel_for(label, range(count), kernel);
  }

  /// Sets each sums(i) to term(0) + ... + term(i - 1). `sums` itself can be `term`.
  template <class T, class Term>
  void prefix_sums(const char* label, const VectorView<T>& sums, const Term& term) const {
    using Short = internal::ShortPrefixSums<T, Term>;
    const internal::PrefixSums<T, Term> scan{sums, term};
    if (rows_of(sums) <= Short::most_terms) {
      Kokkos::parallel_for(label, teams(1, Short::team_size), Short{scan});
    } else {
      Kokkos::parallel_scan(label, range(rows_of(sums)), scan);
    }
  }

  /// Sets result(0) to the sum, the least or the greatest of term(0), ..., term(count - 1), and
  /// does not wait. The same terms give the same bits in every run. `min` and `max` pass over a
  /// NaN.
  template <class T, class Term>
  void reduce(const char* label, Index count, const Term& term, const VectorView<T>& result,
              Reduction reduction = Reduction::sum) {
    static_assert(sizeof(T) <= sizeof(double));
    if (rows_of(result) != 1) throw UsageError("a reduction's result is a vector of one element");
    const Index parts = smaller(ceil_div(count, +terms_per_part), +most_parts);
    const MatrixView<T> total(result.data(), 1, 1);
    if (parts > 1) {
      const MatrixView<T> partial(static_cast<T*>(room_for_parts()), parts, 1);
      reduce_columns(label, count, internal::OneColumn<Term>{term}, partial, reduction);
      reduce_columns(label, parts, partial, total, reduction);
    } else if constexpr (build::has_gpu) {
      reduce_columns(label, count, internal::OneColumn<Term>{term}, total, reduction);
    } else {
      // Waking a CPU's other threads would cost more than this loop.
      ++launches_;
      result(0) = internal::fold<T>(0, count, 1, term, reduction);
    }
  }

  /// Many reductions in one launch: column j of `results` gets that of term(i, j) over i < count.
  /// With several rows, each gets an equal part of the terms, for the caller to combine.
  template <class T, class Term>
  void reduce_columns(const char* label, Index count, const Term& term,
                      const MatrixView<T>& results, Reduction reduction = Reduction::sum,
                      int gpu_threads = 256) const {
    Kokkos::parallel_for(label, teams(static_cast<Index>(results.size()), gpu_threads),
                         internal::ReduceParts<T, Term>{count, term, results, reduction});
  }

  /// Launches a kernel written for backends/blocks.hpp.
  template <class Kernel>
  void launch(const char* label, const backend::Grid& grid, const Kernel& kernel) const {
    ++launches_;
    backend::launch(space_, native_stream_, label, grid, kernel);
  }

  /// Calls `call(native_stream)`, for a library that launches kernels of its own.
  template <class Call>
  void call_library(const Call& call) const {
    ++launches_;
    call(native_stream_);
  }

  /// C = alpha op(A) op(B) + beta C, in double or single precision.
  template <class T>
  void gemm(Op op_a, Op op_b, double alpha, const internal::ConstLike<MatrixView<T>>& a,
            const internal::ConstLike<MatrixView<T>>& b, double beta, const MatrixView<T>& c,
            Rounding rounding = Rounding::none);

  /// The same with FP16 operands, summed in single precision. Only the vendor's BLAS has it.
  void gemm_fp16(Op op_a, Op op_b, double alpha, const MatrixView<const Half>& a,
                 const MatrixView<const Half>& b, double beta, const MatrixView<float>& c);

  /// Overwrites B with the solution of the triangular system.
  template <class T>
  void trsm(Triangular form, const internal::ConstLike<MatrixView<T>>& t, const MatrixView<T>& b);

 private:
  static constexpr Index terms_per_part = 4096;
  static constexpr Index most_parts = 1024;

  void* room_for_parts();

  /// The copy tells the compiler that the loop's stores cannot change the kernel's captures.
  template <class Kernel>
  void loop(Index count, const Kernel kernel) const {
    ++launches_;
    for (Index i = 0; i < count; ++i) kernel(i);
  }
  /// Runs the call, and returns true, unless the portable kernels have to.
  template <class Call>
  bool run_on_vendor_blas(const Call& call);

  void* native_stream_;
  Kernels kernels_;
  ExecutionSpace space_;
  backend::DeviceLimits limits_;
  bool one_thread_ = space_.concurrency() == 1;
  std::unique_ptr<backend::Blas> blas_;
  std::shared_ptr<void> parts_;
  mutable Index launches_ = 0;
};

}  // namespace runnel
