#pragma once

#include <KokkosBatched_Gemm_Decl.hpp>
#include <KokkosBatched_Gemm_Team_Impl.hpp>

#include "runnel/core/device/portable_blas.hpp"

namespace runnel::internal {

/// C = alpha A B + beta C, by one team, with Kokkos Kernels.
template <class T>
KOKKOS_INLINE_FUNCTION void team_gemm(const Team& team, T alpha, const StridedView<const T>& a,
                                      const StridedView<const T>& b, T beta,
                                      const StridedView<T>& c) {
  using AsItIs = KokkosBatched::Trans::NoTranspose;
  using Gemm = KokkosBatched::TeamGemm<Team, AsItIs, AsItIs, KokkosBatched::Algo::Gemm::Unblocked>;
  Gemm::invoke(team, alpha, a, b, beta, c);
}

}  // namespace runnel::internal
