// Factors repacked in the order of the matrix unit's fragments. Each load of a warp is then one
// aligned run of memory, where a column-major block gives it eight short ones.
#pragma once

#include <optional>

#include "runnel/blocksparse/multiply.hpp"
#include "runnel/blocksparse/symbolic/factors.hpp"

namespace runnel::blocksparse::internal {

/// A packed block is strips of `Unit::tile` rows of A, or columns of B. A strip is padded with
/// zeros to whole slices of this many steps, and a slice is a MemberSlice for each member.
inline constexpr int steps_per_slice = 2;

/// What a member needs of a slice, in one load.
struct alignas(16) MemberSlice {
  double values[steps_per_slice];
};

/// Where each block of the two factors begins once they are packed.
struct Packing {
  Vector<Index> a_offsets;
  Vector<Index> b_offsets;
  Index a_values;
  Index b_values;
};

/// Nothing unless the copies fit the options, and enough products will use each to pay for it.
std::optional<Packing> plan_packing(Runtime& runtime, const Factors& factors, Index products,
                                    const MultiplyOptions& options);

/// Copies the values into the packed layout. The patterns are shared with the originals.
Factors packed(Runtime& runtime, Factors factors, const Packing& packing);

}  // namespace runnel::blocksparse::internal
