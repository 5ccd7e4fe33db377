// Kernels that work on a matrix's index give a team of threads to each block row.
#pragma once

#include "runnel/core/runtime_views.hpp"

namespace runnel::blocksparse::internal {

inline constexpr int threads_per_row = 256;
/// A GPU runs this many of a team's threads in step.
inline constexpr int team_group_size = build::has_gpu ? backend::group_size : 1;

/// The least power of two from `fewest` to `most` that has a thread for each item.
inline int threads_for(double items, int fewest, int most) {
  int threads = fewest;
  while (threads < most && threads < items) threads *= 2;
  return threads;
}

/// Combines one value from each of the team's threads.
template <class T>
KOKKOS_INLINE_FUNCTION T over_team(const Team& team, T value,
                                   Reduction reduction = Reduction::sum) {
  if constexpr (build::has_gpu) {
    const T own = value;
    value = runnel::internal::reduce_in_team<T>(
        team, {0, team.team_size()}, [&](Index) { return own; }, reduction);
    team.team_barrier();  // The next reduction would overwrite what this one still reads.
  }
  return value;
}

/// Kokkos 3 adds a signed 64-bit number by compare-and-swap, which crawls where many threads meet.
KOKKOS_INLINE_FUNCTION Index fetch_add(Index& word, Index amount) {
  using Unsigned = unsigned long long;
  return static_cast<Index>(
      Kokkos::atomic_fetch_add(reinterpret_cast<Unsigned*>(&word), static_cast<Unsigned>(amount)));
}

// These change a word that no other team touches. A team on a CPU is one thread, and an atomic
// operation would cost it more than the rest of its loop.

template <class T>
KOKKOS_INLINE_FUNCTION T fetch_add_in_team(T& word, T amount) {
  if constexpr (build::has_gpu) {
    return Kokkos::atomic_fetch_add(&word, amount);
  } else {
    return (word += amount) - amount;
  }
}

template <class T>
KOKKOS_INLINE_FUNCTION void set_bits_in_team(T& word, T bits) {
  if constexpr (build::has_gpu) {
    Kokkos::atomic_fetch_or(&word, bits);
  } else {
    word |= bits;
  }
}

}  // namespace runnel::blocksparse::internal
