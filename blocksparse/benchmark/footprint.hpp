#pragma once

#include <string>

#include "runnel/blocksparse/multiply.hpp"

namespace runnel::blocksparse::internal {

/// The device memory that a multiply is expected to need over all the ranks, in bytes.
struct Footprint {
  double a = 0;
  double b = 0;
  double old_c = 0;
  double c = 0;
  double products = 0;  ///< The number of block products, from which the stacks' memory follows.
  double factor_blocks = 0;  ///< Those of A and B together.
  double lines = 0;          ///< The block rows and columns along M, N and K.
  bool b_is_a = false;       ///< B then takes no memory of its own, but its blocks still travel.
  bool keeps_neighbours_together = false;

  double bytes_on_each_of(int ranks) const;
  /// The `copy_bytes` for a rank that had `free_bytes` on its device before the operands came.
  Index copy_bytes_within(double free_bytes, int ranks) const;
  std::string describe(int ranks) const;
};

double matrix_bytes(double blocks, double values);

/// Estimates op(A) op(B) from a sample of C's block rows. Under a filter C counts as nothing, since
/// it may be far smaller than the patterns' product.
Footprint footprint_of(const HostBlockMatrix& a, const HostBlockMatrix& b,
                       const MultiplyOptions& options);

/// Throws EnvironmentError, with the sizes, unless a rank's share fits in the memory that it has.
void require_room(const Footprint& need, int ranks, double device_bytes, double host_bytes);

}  // namespace runnel::blocksparse::internal
