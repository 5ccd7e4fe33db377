// What a stack holds in device memory.
#pragma once

#include <cstdint>

#include "runnel/support/index.hpp"

namespace runnel::blocksparse::internal {

/// Where a block of A and one of B begin, and the length that they share.
struct alignas(16) Product {
  Index a;
  std::uint64_t b : 48;
  std::uint64_t depth : 16;
};

struct alignas(16) Tile {
  Index c;      ///< The tile's corner among the batch's values.
  Index old_c;  ///< The same in the C that beta scales, or Structure::absent.
  int first_product;
  int products;
  std::uint16_t block_rows;
  std::uint16_t row;  ///< The tile's first row within its block.
  std::uint16_t column;
  std::uint8_t rows;
  std::uint8_t columns;
};

}  // namespace runnel::blocksparse::internal
