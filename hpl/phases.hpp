// The phases that LU's tasks belong to, in traces and timelines. Messages and copies have none.
#pragma once

#include <string_view>

namespace runnel::hpl::internal::phase {

inline constexpr std::string_view update = "update";
inline constexpr std::string_view panel = "panel";
inline constexpr std::string_view swaps = "swaps";  ///< With the TRSM that follows them.
inline constexpr std::string_view solve = "solve";

}  // namespace runnel::hpl::internal::phase
