#include "runnel/md/input/lammps/bounds.hpp"

#include <fmt/core.h>

#include <cmath>

#include "runnel/support/error.hpp"
#include "runnel/support/numbers.hpp"

namespace runnel::md::internal {

double to_quantity(std::string_view word, std::string_view what) {
  const double value = to_real(word, what);
  if (std::abs(value) <= largest_quantity) return value;
  throw InputError(
      fmt::format("{} must be within {} of zero, not {}", what, largest_quantity, value));
}

double to_positive_quantity(std::string_view word, std::string_view what) {
  const double value = to_quantity(word, what);
  if (value >= smallest_quantity) return value;
  throw InputError(
      fmt::format("{} must be positive (at least {}), not {}", what, smallest_quantity, value));
}

void require_sound_length(const Box& box, int axis) {
  if (box.length(axis) >= smallest_quantity && box.length(axis) <= longest_box) return;
  throw InputError(
      fmt::format("the box must have a positive length of at most {:g} along {}, not {}",
                  longest_box, "xyz"[axis], box.length(axis)));
}

}  // namespace runnel::md::internal
