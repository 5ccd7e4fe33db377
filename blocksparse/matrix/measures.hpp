// Numbers that describe a distributed matrix. Each is collective, waits, and gives every rank the
// same answer.
#pragma once

#include "runnel/blocksparse/matrix/matrix.hpp"
#include "runnel/core/comm/process_grid.hpp"

namespace runnel::blocksparse {

double trace(const ProcessGrid& grid, const BlockMatrix& matrix);
double frobenius_norm(const ProcessGrid& grid, const BlockMatrix& matrix);
/// The largest sum of magnitudes in a row, which no eigenvalue's magnitude exceeds.
double infinity_norm(const ProcessGrid& grid, const BlockMatrix& matrix);

/// The share of the elements that are stored.
double occupancy(const ProcessGrid& grid, const BlockMatrix& matrix);
Index total_blocks(const ProcessGrid& grid, const BlockMatrix& matrix);

/// DBCSR defines them as the sums of c(i, j)^2 and of c(i, j) ln(i j), counting from 1,
/// over the elements that are stored.
struct Checksums {
  double plain = 0;
  double position = 0;
};
Checksums checksums(const ProcessGrid& grid, const BlockMatrix& matrix);

enum class Elements { as_they_are, magnitudes };

/// The matrix times a vector, which every rank has whole.
std::vector<double> times(const ProcessGrid& grid, const BlockMatrix& matrix,
                          const std::vector<double>& vector,
                          Elements elements = Elements::as_they_are);

}  // namespace runnel::blocksparse
