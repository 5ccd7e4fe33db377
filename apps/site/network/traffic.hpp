// A network link as the model sees it, and what a round of messages costs on it.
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

/// Consecutive ranks share an adapter, and their messages to one another cost nothing.
struct Layout {
  int ranks;
  int per_adapter;

  int adapters() const { return (ranks + per_adapter - 1) / per_adapter; }
};

/// Seconds on the link, by cause.
struct WireTime {
  double latency = 0;  ///< It includes the wait that the message rate imposes.
  double bandwidth = 0;

  double total() const { return latency + bandwidth; }
  WireTime operator+(WireTime other) const {
    return {latency + other.latency, bandwidth + other.bandwidth};
  }
  WireTime operator*(double times) const { return {latency * times, bandwidth * times}; }
  /// Returns what is left when computing hides that many seconds of it.
  WireTime behind(double seconds) const {
    return total() > seconds ? *this * (1 - seconds / total()) : WireTime();
  }
};

/// A round's messages travel at the same time. It ends when the busiest rank or adapter is done.
class Round {
 public:
  /// `hops` is the number of latencies, one after another, as in a broadcast's tree.
  explicit Round(Layout layout, double hops = 1);

  void add(int from, int to, double items = 1);
  WireTime time_on(const Link& link, double item_bytes) const;

 private:
  struct Load {
    double messages = 0;
    double items = 0;
  };
  /// A port is one direction of a rank or an adapter.
  struct Ports {
    std::vector<Load> loads;
    Load busiest;

    void carry(int from, int to, double items);
  };

  int per_adapter_;
  double hops_;
  Ports ranks_;
  Ports adapters_;
};

/// Returns the depth of a binary tree over that many members.
double tree_hops(int members);

}  // namespace runnel::site
