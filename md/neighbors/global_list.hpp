// The portable neighbour list, in global memory. It is also the path for neighborhoods that no tile
// holds.
#pragma once

#include "runnel/md/domain/cells.hpp"

namespace runnel::md::internal {

/// `neighbors` has a row for each atom. KernelStatus the longest list; if that exceeds the row, the
/// list must be built again.
void build_global_list(DeviceContext& device, SortedAtoms atoms, MatrixView<Image> neighbors,
                       VectorView<int> counts, VectorView<KernelStatus> status);

}  // namespace runnel::md::internal
