#include <numeric>

#include "runnel/blocksparse/matrix/matrix.hpp"

namespace runnel::blocksparse {

HostBlockMatrix zero_matrix(std::vector<int> row_sizes, std::vector<int> column_sizes) {
  std::vector<Index> row_starts(row_sizes.size() + 1);
  return {std::move(row_sizes), std::move(column_sizes), std::move(row_starts), {}, {}};
}

std::vector<Index> corners_of(const std::vector<int>& sizes) {
  std::vector<Index> corners{0};
  for (const int size : sizes) corners.push_back(corners.back() + size);
  return corners;
}

Index extent_of(const std::vector<int>& sizes) {
  return std::accumulate(sizes.begin(), sizes.end(), Index{0});
}

}  // namespace runnel::blocksparse
