#include "runnel/blocksparse/benchmark/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runnel/blocksparse/multiply.hpp"
#include "runnel/support/text.hpp"

namespace runnel::blocksparse::internal {

double matrix_bytes(double blocks, double values) {
  constexpr double index_bytes_per_block = 28;
  return values * sizeof(double) + blocks * index_bytes_per_block;
}

double Footprint::bytes_on_each_of(int ranks) const {
  constexpr double bytes_per_product = 48;
  const double stacks = std::min(products * bytes_per_product / ranks,
                                 2 * static_cast<double>(MultiplyOptions().batch_bytes));
  if (ranks == 1) return a + b + old_c + c + stacks;
  // A rank also holds its own panels, two stages' from others, and C from the stage before.
  return (4 * (a + b) + old_c + 2 * c) / ranks + stacks;
}

Index Footprint::copy_bytes_within(double free_bytes, int ranks) const {
  // In coarse steps, so that a few bytes more or less seldom change the result's last bits.
  constexpr Index step = Index{128} << 20;
  const auto half_of_spare = static_cast<Index>((free_bytes - bytes_on_each_of(ranks)) / 2);
  const Index bytes = half_of_spare < step ? half_of_spare : half_of_spare / step * step;
  return std::clamp(bytes, Index{1}, usual_copy_bytes());
}

std::string Footprint::describe(int ranks) const {
  return fmt::format("about {} on each rank (in all: A {}, B {}, C {} before and {} after)",
                     format_bytes(bytes_on_each_of(ranks)), format_bytes(a), format_bytes(b),
                     format_bytes(old_c), format_bytes(c));
}

void require_room(const Footprint& need, int ranks, double device_bytes, double host_bytes) {
  const double largest_operand = std::max({need.a, need.b, need.old_c}) / ranks;
  if (need.bytes_on_each_of(ranks) <= device_bytes && largest_operand <= host_bytes) return;
  throw EnvironmentError(
      fmt::format("the multiply needs device memory of {}, and room on the host for one operand; "
                  "a rank has {} free on its device and {} on its host",
                  need.describe(ranks), format_bytes(device_bytes), format_bytes(host_bytes)));
}

}  // namespace runnel::blocksparse::internal
