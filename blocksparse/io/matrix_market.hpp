// Matrix Market files of real matrices.
#pragma once

#include <string>
#include <string_view>

#include "runnel/blocksparse/matrix/matrix.hpp"

namespace runnel::blocksparse {

struct Entry {
  Index row;
  Index column;
  double value;
};

struct MarketMatrix {
  Index rows = 0;
  Index columns = 0;
  std::vector<Entry> entries;  ///< Counted from 0, with both halves of a symmetric matrix.
  std::string size_line;       ///< "file:line", for messages about the shape.
};

/// Throws InputError with the file, the line and the cause.
MarketMatrix parse_matrix_market(const std::string& name, std::string_view text);

/// Makes a block wherever there is an entry. Repeated entries add up. Throws EnvironmentError,
/// before it allocates them, if the blocks need more than `most_bytes`.
HostBlockMatrix cut_into_blocks(const MarketMatrix& matrix, const std::vector<int>& row_sizes,
                                const std::vector<int>& column_sizes, double most_bytes);

/// Writes every stored value, so that it reads back exactly. A symmetric matrix is written as one.
std::string to_matrix_market(const HostBlockMatrix& matrix);

}  // namespace runnel::blocksparse
