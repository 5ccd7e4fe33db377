// Which rank holds which blocks. A rank's part of a matrix has the whole matrix's blocking and
// numbering, and only its own blocks.
#pragma once

#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// The library's own distribution. It divides one dimension's blocks into lcm(P, Q) parts of about
/// equal extent. Part h belongs to process row h mod P and to process column h mod Q.
class BlockPartition {
 public:
  BlockPartition(const ProcessGrid& grid, const std::vector<int>& sizes);

  int parts() const { return parts_; }
  int part_of(std::size_t block) const { return part_of_[block]; }
  Flags in_part(int part) const { return flags(parts_, part); }
  Flags of_process_row(int row) const { return flags(p_, row); }
  Flags of_process_column(int column) const { return flags(q_, column); }

  // The earlier names of `parts` and `in_part`.
  int hands() const { return parts(); }
  Flags in_hand(int part) const { return in_part(part); }

 private:
  Flags flags(int modulus, int remainder) const;

  int p_;
  int q_;
  int parts_;
  std::vector<int> part_of_;
};

using Deal = BlockPartition;  ///< Its earlier name.

/// The blocks that one rank holds.
struct Ownership {
  Flags rows;
  Flags columns;

  bool holds(Index row, Index column) const { return rows[row] != 0 && columns[column] != 0; }
};

/// Throws UsageError if the distribution does not fit the sizes or the grid.
Ownership own_blocks(const ProcessGrid& grid, const std::vector<int>& row_sizes,
                     const std::vector<int>& column_sizes, const Distribution& distribution = {});

/// This rank's part of the identity.
HostBlockMatrix identity_part(const ProcessGrid& grid, const std::vector<int>& sizes,
                              const Distribution& distribution = {});

namespace internal {

/// Each block's owner among the grid's P rows or its Q columns: the given one, or else the
/// library's.
std::vector<int> owners_among(const ProcessGrid& grid, int peers, const std::vector<int>& sizes,
                              const std::vector<int>& given);

/// Flags the blocks that have that owner.
Flags flags_of(const std::vector<int>& owners, int place);

}  // namespace internal
}  // namespace runnel::blocksparse
