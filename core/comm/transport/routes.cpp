#include "runnel/core/comm/transport/routes.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "runnel/backends/build_info.hpp"
#include "runnel/core/comm/transport/window.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel::internal {
namespace {

/// Why this rank cannot take peer copies from other ranks on its node, by their numbers.
using Obstacles = std::map<int, std::string>;

Obstacles open_windows(MPI_Comm communicator, const std::vector<int>& neighbors, bool wanted,
                       std::vector<Link>& links) {
  std::string obstacle = wanted ? "" : "peer copies are turned off";
  std::string handle;
  try {
    if (wanted && !neighbors.empty()) handle = Window::own().handle();
  } catch (const EnvironmentError& error) {
    obstacle = error.what();
  }
  const std::vector<std::string> handles = all_gather(handle, communicator);
  Obstacles obstacles;
  for (const int peer : neighbors) {
    try {
      if (!obstacle.empty()) throw EnvironmentError(obstacle);
      if (!handles[peer].empty()) links[peer].window = Window::of_peer(handles[peer]);
    } catch (const EnvironmentError& error) {
      obstacles[peer] = error.what();
    }
  }
  return obstacles;
}

}  // namespace

bool has_device_memory(const RuntimeOptions& options) {
  return build::has_gpu || options.simulate_device_memory;
}

std::vector<Link> choose_routes(MPI_Comm communicator, const RuntimeOptions& options) {
  const auto [rank, ranks] = place_in(communicator);
  if (!has_device_memory(options)) return std::vector<Link>(ranks);
  const Route through_mpi = options.gpu_aware_mpi ? Route::gpu_aware_mpi : Route::staged;
  std::vector<Link> links(ranks, {{through_mpi, "it is on another node"}});
  links[rank].choice.reason = "it is this rank";

  const std::vector<std::string> hosts = all_gather(host_name(), communicator);
  std::vector<int> neighbors;
  for (int peer = 0; peer < ranks; ++peer) {
    if (peer != rank && hosts[peer] == hosts[rank]) neighbors.push_back(peer);
  }
  Obstacles own = open_windows(communicator, neighbors, options.peer_copies, links);
  const std::vector<std::string> all = all_gather(nlohmann::json(own).dump(), communicator);
  for (const int peer : neighbors) {
    auto theirs = nlohmann::json::parse(all[peer]).get<Obstacles>();
    const std::string& obstacle = own[peer].empty() ? theirs[rank] : own[peer];
    links[peer].choice = {obstacle.empty() ? Route::peer_copy : through_mpi, obstacle};
  }
  return links;
}

}  // namespace runnel::internal
