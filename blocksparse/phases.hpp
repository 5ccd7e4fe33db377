// The phases that the multiply's tasks belong to, in traces and timelines. Messages have none.
#pragma once

#include <string_view>

namespace runnel::blocksparse::internal::phase {

inline constexpr std::string_view kernels = "kernels";
inline constexpr std::string_view pattern = "pattern";  ///< With the norms and the stacks' lists.
inline constexpr std::string_view copies = "copies";

}  // namespace runnel::blocksparse::internal::phase
