#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "runnel/support/index.hpp"

namespace runnel::test {

/// The textbook's elimination, on a column-major matrix. It returns the pivots.
inline std::vector<int> eliminate(std::vector<double>& a, Index rows, Index columns) {
  const auto at = [&](Index i, Index j) -> double& { return a[i + j * rows]; };
  std::vector<int> pivots;
  for (int c = 0; c < std::min(rows, columns); ++c) {
    int pivot = c;
    for (int i = c; i < rows; ++i) pivot = std::abs(at(i, c)) > std::abs(at(pivot, c)) ? i : pivot;
    pivots.push_back(pivot);
    for (Index j = 0; j < columns; ++j) std::swap(at(c, j), at(pivot, j));
    if (at(c, c) == 0) continue;
    for (Index i = c + 1; i < rows; ++i) at(i, c) /= at(c, c);
    for (Index j = c + 1; j < columns; ++j) {
      for (Index i = c + 1; i < rows; ++i) at(i, j) -= at(i, c) * at(c, j);
    }
  }
  return pivots;
}

/// After `eliminate` on [A B], the solutions, column after column.
inline std::vector<double> back_substitute(const std::vector<double>& factors, Index n) {
  std::vector<double> x(factors.begin() + n * n, factors.end());
  for (Index side = 0; side < static_cast<Index>(x.size()); side += n) {
    for (Index j = n - 1; j >= 0; --j) {
      x[side + j] /= factors[j + j * n];
      for (Index i = 0; i < j; ++i) x[side + i] -= factors[i + j * n] * x[side + j];
    }
  }
  return x;
}

}  // namespace runnel::test
