// Choosing which ranks send to which in the link probes.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "apps/suite/probes/microbenchmarks.hpp"

namespace runnel::apps {

enum class Senders { one, whole_node };

struct Pairing {
  std::vector<Peers> peers;  ///< There is an entry for each rank.
  int senders = 0;
  bool between_nodes = false;
};

/// Pairs the first node's ranks with the second node's. On a single node, each rank sends to the
/// next. `hosts` names the host of each rank, and there must be two or more ranks.
inline Pairing pairing_among(const std::vector<std::string>& hosts, Senders senders) {
  const auto ranks_on = [&](const std::string& host) {
    std::vector<int> ranks;
    for (int rank = 0; rank < static_cast<int>(hosts.size()); ++rank) {
      if (hosts[rank] == host) ranks.push_back(rank);
    }
    return ranks;
  };
  const auto other = std::find_if(hosts.begin(), hosts.end(),
                                  [&](const std::string& host) { return host != hosts.front(); });
  Pairing pairing{std::vector<Peers>(hosts.size()), 1, other != hosts.end()};
  const std::vector<int> from = ranks_on(hosts.front());
  std::vector<int> to = pairing.between_nodes ? ranks_on(*other) : from;
  if (!pairing.between_nodes) std::rotate(to.begin(), to.begin() + 1, to.end());
  if (senders == Senders::whole_node)
    pairing.senders = static_cast<int>(std::min(from.size(), to.size()));
  for (int i = 0; i < pairing.senders; ++i) {
    pairing.peers[from[i]].to = to[i];
    pairing.peers[to[i]].from = from[i];
  }
  return pairing;
}

}  // namespace runnel::apps
