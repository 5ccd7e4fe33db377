// What keeps an input's numbers finite through all that is computed from them.
#pragma once

#include <string_view>

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

// No units make a length, a mass or an energy nearly as small or as large.
inline constexpr double smallest_quantity = 1e-30;
inline constexpr double largest_quantity = 1e30;

// These throw InputError.
double to_quantity(std::string_view word, std::string_view what);
double to_positive_quantity(std::string_view word, std::string_view what);
void require_sound_length(const Box& box, int axis);

}  // namespace runnel::md::internal
