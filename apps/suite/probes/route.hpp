// Which ranks the link probes use.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "apps/suite/probes/exercises.hpp"
#include "apps/suite/workload.hpp"

namespace runnel::apps {

struct Route {
  std::vector<Peers> peers;  ///< Of each rank.
  int senders = 0;
  bool between_nodes = false;
};

/// From the first node's ranks to as many of the second's; or on one node, each to the next.
/// `hosts` has each rank's, and there are two or more.
inline Route route_among(const std::vector<std::string>& hosts, Senders senders) {
  const auto ranks_on = [&](const std::string& host) {
    std::vector<int> ranks;
    for (int rank = 0; rank < static_cast<int>(hosts.size()); ++rank) {
      if (hosts[rank] == host) ranks.push_back(rank);
    }
    return ranks;
  };
  const auto other = std::find_if(hosts.begin(), hosts.end(),
                                  [&](const std::string& host) { return host != hosts.front(); });
  Route route{std::vector<Peers>(hosts.size()), 1, other != hosts.end()};
  const std::vector<int> from = ranks_on(hosts.front());
  std::vector<int> to = route.between_nodes ? ranks_on(*other) : from;
  if (!route.between_nodes) std::rotate(to.begin(), to.begin() + 1, to.end());
  if (senders == Senders::whole_node)
    route.senders = static_cast<int>(std::min(from.size(), to.size()));
  for (int i = 0; i < route.senders; ++i) {
    route.peers[from[i]].to = to[i];
    route.peers[to[i]].from = from[i];
  }
  return route;
}

}  // namespace runnel::apps
