#pragma once

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>

#include "core/portable_blas.hpp"

namespace runnel::detail {

/// C = alpha A B + beta C, by one team, with Kokkos Kernels.
KOKKOS_INLINE_FUNCTION void team_gemm(const Team& team, double alpha,
                                      const StridedView<const double>& a,
                                      const StridedView<const double>& b, double beta,
                                      const StridedView<double>& c) {
  using AsItIs = KokkosBatched::Trans::NoTranspose;
  using Gemm = KokkosBatched::TeamGemm<Team, AsItIs, AsItIs, KokkosBatched::Algo::Gemm::Unblocked>;
  Gemm::invoke(team, alpha, a, b, beta, c);
}

}  // namespace runnel::detail
