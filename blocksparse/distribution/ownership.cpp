#include "runnel/blocksparse/distribution/ownership.hpp"

#include <algorithm>
#include <numeric>

namespace runnel::blocksparse {

// Each block joins the smallest part so far. A cyclic distribution would give one rank every large
// block of a repeating 13, 5, 5.
BlockPartition::BlockPartition(const ProcessGrid& grid, const std::vector<int>& sizes)
    : p_(grid.p()), q_(grid.q()), parts_(std::lcm(p_, q_)) {
  std::vector<Index> extents(parts_);
  part_of_.reserve(sizes.size());
  for (const int size : sizes) {
    const auto least = std::min_element(extents.begin(), extents.end());
    *least += size;
    part_of_.push_back(static_cast<int>(least - extents.begin()));
  }
}

Flags BlockPartition::flags(int modulus, int remainder) const {
  Flags result(part_of_.size());
  std::transform(part_of_.begin(), part_of_.end(), result.begin(),
                 [&](int part) { return part % modulus == remainder; });
  return result;
}

Ownership own_blocks(const ProcessGrid& grid, const std::vector<int>& row_sizes,
                     const std::vector<int>& column_sizes) {
  return {BlockPartition(grid, row_sizes).of_process_row(grid.row()),
          BlockPartition(grid, column_sizes).of_process_column(grid.column())};
}

HostBlockMatrix identity_part(const ProcessGrid& grid, const std::vector<int>& sizes) {
  const Ownership own = own_blocks(grid, sizes, sizes);
  HostBlockMatrix identity = zero_matrix(sizes, sizes);
  for (int row = 0; row < static_cast<int>(sizes.size()); ++row) {
    if (own.holds(row, row)) {
      identity.columns.push_back(row);
      for (int value = 0; value < sizes[row] * sizes[row]; ++value) {
        identity.values.push_back(value % (sizes[row] + 1) == 0 ? 1 : 0);
      }
    }
    identity.row_starts[row + 1] = static_cast<Index>(identity.columns.size());
  }
  return identity;
}

}  // namespace runnel::blocksparse
