// HIP's built-in variables and functions, for simulated wavefronts of 64 lanes.
#pragma once

#include <cstring>

#include "runnel/backends/bits.hpp"
#include "runnel/backends/wavefronts/scheduler.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): the names are HIP's.
namespace runnel::backend {
namespace wavefronts {

/// Its `x` is that of the thread that reads it.
template <Index (*Read)(const Place&)>
struct Dimensions {
  struct {
    operator Index() const { return Read(here()); }
  } x;
};

inline Index block_index(const Place& place) { return place.block; }
inline Index block_count(const Place& place) { return place.launch.blocks; }
inline Index thread_index(const Place& place) { return place.thread; }
inline Index thread_count(const Place& place) { return place.launch.threads; }

}  // namespace wavefronts

inline constexpr wavefronts::Dimensions<wavefronts::block_index> blockIdx{};
inline constexpr wavefronts::Dimensions<wavefronts::block_count> gridDim{};
inline constexpr wavefronts::Dimensions<wavefronts::thread_index> threadIdx{};
inline constexpr wavefronts::Dimensions<wavefronts::thread_count> blockDim{};

inline void* shared_memory() { return wavefronts::here().shared_memory; }
inline int __lane_id() { return wavefronts::here().thread % wavefronts::width; }
inline void __syncthreads() { meet(wavefronts::Party::block); }
/// A card's lanes run in lockstep, and these fibers fall into step here.
inline void __threadfence_block() { meet(wavefronts::Party::half_wavefront); }

template <class T>
T __shfl(T value, int member, int width) {
  wavefronts::Offer offer;
  static_assert(sizeof value <= sizeof offer.first);
  std::memcpy(&offer.first, &value, sizeof value);
  const wavefronts::Offer* offers = meet(wavefronts::Party::half_wavefront, offer);
  std::memcpy(&value, &offers[(__lane_id() & -width) + member % width].first, sizeof value);
  return value;
}

template <class T>
T __shfl_xor(T value, int distance, int width) {
  return __shfl(value, __lane_id() ^ distance, width);
}

inline std::uint64_t __ballot(bool vote) {
  const wavefronts::Offer* offers = meet(wavefronts::Party::half_wavefront, {vote ? 1U : 0U});
  std::uint64_t votes = 0;
  for (int lane = 0; lane < wavefronts::width; ++lane) votes |= (offers[lane].first & 1) << lane;
  return votes;
}

/// As AMD's Matrix Instruction Calculator has it for CDNA 2 and 3: lane 16 k + i holds A(i, k),
/// lane 16 k + j holds B(k, j), and C(i, j) is item i / 4 of lane 16 (i % 4) + j.
template <class Tile>
Tile __builtin_amdgcn_mfma_f64_16x16x4f64(double a, double b, Tile c, int /*broadcast_size*/,
                                          int /*broadcast_id*/, int /*swizzle*/) {
  const wavefronts::Offer* offers =
      meet(wavefronts::Party::wavefront, {bit_cast<std::uint64_t>(a), bit_cast<std::uint64_t>(b)});
  const int j = __lane_id() % 16;
  for (int i = __lane_id() / 16; i < 16; i += 4) {
    for (int k = 0; k < 4; ++k)
      c[i / 4] +=
          bit_cast<double>(offers[16 * k + i].first) * bit_cast<double>(offers[16 * k + j].second);
  }
  return c;
}

}  // namespace runnel::backend
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
