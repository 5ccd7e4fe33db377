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
  double latency;  ///< In seconds, one way.
  Throughput rank;
  Throughput adapter;  ///< Of all the ranks that share one.
  bool between_nodes = true;
};

/// A link whose adapter can serve the messages of several ranks, but no more bytes than one's.
Link link_from_figures(std::string name, double microseconds, double gigabytes_per_second,
                       double million_messages_per_second);

/// InfiniBand's generations and Ethernet's, with assumed figures.
const std::vector<Link>& known_links();

/// From the newest link probes among `records`, with those between nodes preferred, and then those
/// of `platform`. None unless latency, message rate and bandwidth are all among them.
std::optional<Link> measured_link(const std::vector<Record>& records, const std::string& platform);

}  // namespace runnel::site
