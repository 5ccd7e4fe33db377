// Some of a matrix's blocks, without a copy of their values.
#pragma once

#include <optional>

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

struct Selection {
  Pattern pattern;
  Vector<Index> blocks;  ///< The number that each has in the whole matrix.
};

/// The blocks whose label is `wanted`. It waits for their number, unless that is given.
Selection labelled(Runtime& runtime, const Pattern& pattern, const Vector<std::uint8_t>& labels,
                   int wanted, std::optional<Index> count = std::nullopt);

/// Copies blocks that begin at `sources` among `from` to where `offsets` puts them among `to`.
void copy_blocks(DeviceContext& device, VectorView<const double> from,
                 VectorView<const Index> sources, VectorView<const Index> offsets,
                 VectorView<double> to);

/// A loose matrix with its blocks in order.
BlockMatrix compacted(Runtime& runtime, const BlockMatrix& loose);

}  // namespace runnel::blocksparse::internal
