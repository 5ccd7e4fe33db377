// Which rank holds which blocks. A rank's part of a matrix has the whole matrix's blocking and
// numbering, and only its own blocks.
#pragma once

#include "runnel/blocksparse/matrix/selection.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

/// One dimension's blocks, dealt into lcm(P, Q) hands of about equal extent. Hand h belongs to
/// process row h mod P and to process column h mod Q, and is one stage of a multiply.
class Deal {
 public:
  Deal(const ProcessGrid& grid, const std::vector<int>& sizes);

  int hands() const { return hands_; }
  Flags in_hand(int hand) const { return flags(hands_, hand); }
  Flags of_process_row(int row) const { return flags(p_, row); }
  Flags of_process_column(int column) const { return flags(q_, column); }

 private:
  Flags flags(int modulus, int remainder) const;

  int p_;
  int q_;
  int hands_;
  std::vector<int> hand_of_;
};

/// The blocks that one rank holds.
struct Ownership {
  Flags rows;
  Flags columns;

  bool holds(Index row, Index column) const { return rows[row] != 0 && columns[column] != 0; }
};

Ownership own_blocks(const ProcessGrid& grid, const std::vector<int>& row_sizes,
                     const std::vector<int>& column_sizes);

/// This rank's part of the identity.
HostBlockMatrix identity_part(const ProcessGrid& grid, const std::vector<int>& sizes);

}  // namespace runnel::blocksparse
