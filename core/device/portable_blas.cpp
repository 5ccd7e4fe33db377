#include "runnel/core/device/portable_blas.hpp"

#include "runnel/core/device/tiled_gemm.hpp"

#include <KokkosBatched_Trsm_Decl.hpp>
#include <KokkosBatched_Trsm_Serial_Impl.hpp>

namespace runnel::internal {
namespace {

constexpr Index trsm_leaf = 32;

template <class T>
StridedView<T> transposed(const StridedView<T>& view) {
  return StridedView<T>(view.data(), Kokkos::LayoutStride(view.extent(1), view.stride(1),
                                                          view.extent(0), view.stride(0)));
}

template <class Gemm>
void launch(const DeviceContext& context, const Gemm& gemm) {
  auto teams = context.bounded_teams<Gemm::threads, 2>(gemm.tiles(), Gemm::threads);
  teams.set_scratch_size(0, Kokkos::PerTeam(Gemm::scratch_bytes));
  Kokkos::parallel_for("portable gemm", teams, gemm);
}

/// Each step of a solve waits for the last, so a thread keeps its unknowns in registers. For that
/// the order must be a constant, and a smaller system is padded with the identity.
template <class T, class Uplo, class Diag>
struct LeafSolve {
  static constexpr int threads = 64;
  /// Kokkos Kernels' loops keep no more unknowns than this in registers.
  static constexpr int block = 4;
  template <class Shape>
  using Fixed = Kokkos::View<Shape, Kokkos::LayoutLeft, DeviceSpace, Kokkos::MemoryUnmanaged>;
  using Trsm =
      KokkosBatched::SerialTrsm<KokkosBatched::Side::Left, Uplo, KokkosBatched::Trans::NoTranspose,
                                Diag, KokkosBatched::Algo::Trsm::Unblocked>;

  StridedView<const T> t;
  StridedView<T> b;

  void launch(const DeviceContext& context) const {
    auto teams = context.teams(ceil_div<Index>(columns_of(b), threads), threads);
    teams.set_scratch_size(0, Kokkos::PerTeam(sizeof(T[trsm_leaf][trsm_leaf])));
    Kokkos::parallel_for("portable trsm", teams, *this);
  }

  KOKKOS_INLINE_FUNCTION void operator()(const Team& team) const {
    const Fixed<T[trsm_leaf][trsm_leaf]> padded(
        static_cast<T*>(team.team_shmem().get_shmem(sizeof(T[trsm_leaf][trsm_leaf]))));
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, trsm_leaf * trsm_leaf), [&](Index item) {
      const Index i = item % trsm_leaf;
      const Index j = item / trsm_leaf;
      padded(i, j) = larger(i, j) < rows_of(t) ? t(i, j) : i == j ? 1 : 0;
    });
    team.team_barrier();
    const Index first = Index{team.league_rank()} * threads;
    const auto columns =
        Kokkos::TeamThreadRange(team, first, smaller(first + threads, columns_of(b)));
    Kokkos::parallel_for(columns, [&](Index j) {
      T unknowns[trsm_leaf];
      RUNNEL_UNROLL
      for (Index i = 0; i < trsm_leaf; ++i) unknowns[i] = i < rows_of(b) ? b(i, j) : 0;
      solve(padded, unknowns);
      RUNNEL_UNROLL
      for (Index i = 0; i < trsm_leaf; ++i) {
        if (i < rows_of(b)) b(i, j) = unknowns[i];
      }
    });
  }

  template <class Padded>
  static KOKKOS_INLINE_FUNCTION void solve(const Padded& padded, T (&unknowns)[trsm_leaf]) {
    constexpr bool is_lower = std::is_same_v<Uplo, KokkosBatched::Uplo::Lower>;
    RUNNEL_UNROLL
    for (Index done = 0; done < trsm_leaf; done += block) {
      const Index first = is_lower ? done : trsm_leaf - block - done;
      const Kokkos::pair<Index, Index> known(first, first + block);
      Trsm::invoke(T{1}, Kokkos::subview(padded, known, known),
                   Fixed<T[block][1]>(unknowns + first));
      RUNNEL_UNROLL
      for (Index i = 0; i < trsm_leaf; ++i) {
        if (is_lower ? i < known.second : i >= known.first) continue;
        RUNNEL_UNROLL
        for (Index k = 0; k < block; ++k) unknowns[i] -= padded(i, first + k) * unknowns[first + k];
      }
    }
  }
};

/// Solves T X = B by halves, so that nearly all the work is GEMM.
template <class T, class Diag>
void solve(const DeviceContext& context, bool lower, const StridedView<const T>& t,
           const StridedView<T>& b) {
  const Index order = rows_of(t);
  if (order <= trsm_leaf) {
    lower ? LeafSolve<T, KokkosBatched::Uplo::Lower, Diag>{t, b}.launch(context)
          : LeafSolve<T, KokkosBatched::Uplo::Upper, Diag>{t, b}.launch(context);
    return;
  }
  const Range top{0, round_up(order / 2, trsm_leaf)};
  const Range bottom{top.end, order};
  const Range first = lower ? top : bottom;
  const Range second = lower ? bottom : top;
  const Range all{0, columns_of(b)};
  solve<T, Diag>(context, lower, block_of(t, first, first), block_of(b, first, all));
  portable_gemm<T>(context, -1, block_of(t, second, first), block_of(b, first, all), 1,
                   block_of(b, second, all));
  solve<T, Diag>(context, lower, block_of(t, second, second), block_of(b, second, all));
}

}  // namespace

template <class T>
void portable_gemm(const DeviceContext& context, T alpha, const StridedView<const T>& a,
                   const StridedView<const T>& b, T beta, const StridedView<T>& c) {
  // Neighbouring threads write along C's first index, which should be the contiguous one.
  if (c.stride(0) > c.stride(1))
    return portable_gemm(context, alpha, transposed(b), transposed(a), beta, transposed(c));
  // With squares of under 8 x 8, scratch memory sets the pace. But a small product waits only for
  // each thread's own instructions.
  using Large = TiledGemm<T, build::has_gpu ? 16 : 1, build::has_gpu ? 8 : 1, 8>;
  using Small = TiledGemm<T, build::has_gpu ? 16 : 1, build::has_gpu ? 8 : 1, 4>;
  const Large large{alpha, a, transposed(b), beta, c};
  if (large.tiles() >= 2 * context.limits().multiprocessors && columns_of(c) > Small::tile_columns)
    return launch(context, large);
  launch(context, Small{alpha, a, transposed(b), beta, c});
}

template <class T>
void portable_trsm(const DeviceContext& context, Triangular form, const MatrixView<const T>& t,
                   const MatrixView<T>& b) {
  // X op(T) = B is the transpose of a system on the left.
  const bool on_right = form.side == Side::right;
  const bool flip = (form.op == Op::transpose) != on_right;
  const bool lower = (form.triangle == Triangle::lower) != flip;
  const auto matrix = oriented(t, flip ? Op::transpose : Op::none);
  const auto unknowns = oriented(b, on_right ? Op::transpose : Op::none);
  form.diagonal == Diagonal::unit
      ? solve<T, KokkosBatched::Diag::Unit>(context, lower, matrix, unknowns)
      : solve<T, KokkosBatched::Diag::NonUnit>(context, lower, matrix, unknowns);
}

template void portable_gemm(const DeviceContext&, double, const StridedView<const double>&,
                            const StridedView<const double>&, double, const StridedView<double>&);
template void portable_trsm(const DeviceContext&, Triangular, const MatrixView<const double>&,
                            const MatrixView<double>&);
template void portable_gemm(const DeviceContext&, float, const StridedView<const float>&,
                            const StridedView<const float>&, float, const StridedView<float>&);
template void portable_trsm(const DeviceContext&, Triangular, const MatrixView<const float>&,
                            const MatrixView<float>&);

}  // namespace runnel::internal
