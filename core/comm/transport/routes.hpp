// Choosing, once for a lane, how device memory reaches each of its ranks.
#pragma once

#include <vector>

#include "runnel/core/comm/messages.hpp"
#include "runnel/core/options.hpp"

namespace runnel::internal {

struct Link {
  RouteChoice choice;
  std::byte* window = nullptr;  ///< The peer's, on the route of peer copies.
};

/// Whether device buffers have to be treated as out of the host's reach.
bool has_device_memory(const RuntimeOptions& options);

/// A link for each rank. Collective, and the two ends of a link agree on whether it takes peer
/// copies.
std::vector<Link> choose_routes(MPI_Comm communicator, const RuntimeOptions& options);

}  // namespace runnel::internal
