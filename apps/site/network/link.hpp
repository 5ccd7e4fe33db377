// A network link, as the model sees it.
#pragma once

#include "apps/site/records/series.hpp"

namespace runnel::site {

struct Throughput {
  double messages_per_second;
  double bytes_per_second;
};

/// The rates are for each direction, and the two directions do not disturb each other.
struct Link {
  std::string name;
  double latency;  ///< It is in seconds, for one way.
  Throughput rank;
  Throughput adapter;  ///< All the ranks on an adapter share this.
  bool between_nodes = true;
};

/// Makes a link whose adapter can serve the messages of several ranks, but only one rank's bytes.
Link link_from_figures(std::string name, double microseconds, double gigabytes_per_second,
                       double million_messages_per_second);

/// Lists the generations of InfiniBand and Ethernet. Their figures are assumed, not measured.
const std::vector<Link>& known_links();

/// Makes a link from the newest link probes. It prefers probes between nodes, and then those of
/// `platform`. There is none unless latency, message rate and bandwidth were all probed.
std::optional<Link> measured_link(const std::vector<Record>& records, const std::string& platform);

}  // namespace runnel::site
