#pragma once

#include <string>

namespace runnel {

/// How device memory reaches a peer. A build for CPUs has only host memory, which MPI takes as it
/// is.
enum class Route { host, peer_copy, gpu_aware_mpi, staged };

const char* name_of(Route route);

struct RouteChoice {
  Route route = Route::host;
  std::string reason;  ///< Why a GPU build makes no peer copies.
};

}  // namespace runnel
