#pragma once

#include "runnel/backends/build_info.hpp"
#include "runnel/support/index.hpp"

namespace runnel::blocksparse::internal {

/// About the most that a rank receives in one stage of a multiply. It follows the rank's own blocks
/// of A and B, but each stage is a pass over C, so a small multiply has one.
inline Index bytes_per_stage(Index own_bytes, Index copy_bytes) {
  constexpr Index always_one_stage = Index{build::has_gpu ? 512 : 32} << 20;
  return smaller(larger(own_bytes / 4, always_one_stage), copy_bytes / 4 + 1);
}

}  // namespace runnel::blocksparse::internal
