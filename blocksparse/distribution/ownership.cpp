#include "runnel/blocksparse/distribution/ownership.hpp"

#include <fmt/core.h>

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

std::vector<int> internal::owners_among(const ProcessGrid& grid, int peers,
                                        const std::vector<int>& sizes,
                                        const std::vector<int>& given) {
  if (given.empty()) {
    const BlockPartition partition(grid, sizes);
    std::vector<int> owners(sizes.size());
    for (std::size_t block = 0; block < sizes.size(); ++block)
      owners[block] = partition.part_of(block) % peers;
    return owners;
  }
  if (given.size() != sizes.size()) {
    throw UsageError(
        fmt::format("a distribution has {} entries for {} blocks", given.size(), sizes.size()));
  }
  for (const int owner : given) {
    if (owner >= 0 && owner < peers) continue;
    throw UsageError(
        fmt::format("a distribution names process row or column {}, outside the {} x {} grid",
                    owner, grid.p(), grid.q()));
  }
  return given;
}

Flags internal::flags_of(const std::vector<int>& owners, int place) {
  Flags flags(owners.size());
  std::transform(owners.begin(), owners.end(), flags.begin(),
                 [&](int owner) { return owner == place; });
  return flags;
}

Ownership own_blocks(const ProcessGrid& grid, const std::vector<int>& row_sizes,
                     const std::vector<int>& column_sizes, const Distribution& distribution) {
  return {
      internal::flags_of(
          internal::owners_among(grid, grid.p(), row_sizes, distribution.process_rows), grid.row()),
      internal::flags_of(
          internal::owners_among(grid, grid.q(), column_sizes, distribution.process_columns),
          grid.column())};
}

HostBlockMatrix identity_part(const ProcessGrid& grid, const std::vector<int>& sizes,
                              const Distribution& distribution) {
  const Ownership own = own_blocks(grid, sizes, sizes, distribution);
  HostBlockMatrix identity = zero_matrix(sizes, sizes, Symmetry::none, distribution);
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
