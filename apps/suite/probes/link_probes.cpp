// The ceilings of the link between ranks.
#include "apps/suite/probes/route.hpp"
#include "apps/suite/probes/timed_exercise.hpp"
#include "runnel/support/statistics.hpp"

namespace runnel::apps {
namespace {

constexpr Index longest_message = Index{1} << 20;  // Elements.

/// One kind of traffic on a route.
class Link {
 public:
  using Traffic = Exercise (*)(Runtime&, Peers, Index length);

  Link(const Bench& bench, Senders senders, Traffic traffic)
      : bench_(bench),
        senders_(senders),
        route_(route_among(internal::all_gather(host_name(), MPI_COMM_WORLD), senders)),
        traffic_(traffic) {}

  double senders() const { return route_.senders; }

  Record record(const std::string& probe, const Rate& rate, Index length) const {
    Record record = probe_record(probe + (senders_ == Senders::one ? "" : "-all"), rate,
                                 {0, senders() * static_cast<double>(length * bytes_per_element)});
    record["problem"]["between_nodes"] = route_.between_nodes;
    record["profile"]["senders"] = route_.senders;
    return record;
  }

  Trial trial(Index length, const Record& record) const {
    return trial_of(bench_, messages_of(length), brief_seconds, record);
  }

  /// Gives the record `by_size`: a row for each, from its bytes and the time of one operation.
  void sweep(Record& record, const std::function<Json(Index, double)>& row) const {
    constexpr int attempts = 3;
    for (Index length = 1; length <= longest_message; length *= 4) {
      const Exercise exercise = messages_of(length);
      Pace pace(brief_seconds / 4);
      std::vector<double> times(attempts);
      for (double& seconds : times) seconds = time_operation(bench_, exercise, pace, record);
      record["profile"]["by_size"].push_back(row(length * bytes_per_element, median(times)));
    }
  }

 private:
  Exercise messages_of(Index length) const {
    return traffic_(bench_.grid.runtime(), route_.peers[world_rank()], length);
  }

  const Bench& bench_;
  Senders senders_;
  Route route_;
  Traffic traffic_;
};

Workload link_probe(const std::string& summary, Senders senders, Link::Traffic traffic,
                    const std::function<Trial(const Link&)>& prepare) {
  Workload workload;
  workload.summary = summary + (senders == Senders::one ? "" : ", from all of a node's ranks");
  workload.scope = Scope::link;
  workload.prepare = [=](const Bench& bench) { return prepare(Link(bench, senders, traffic)); };
  return workload;
}

}  // namespace

Workload latency_probe() {
  return link_probe("ping-pong of 8 bytes", Senders::one, ping_pong_exercise, [](const Link& link) {
    constexpr double trips = 2;
    Record record = link.record("link-latency", {trips, "trips/s"}, 1);
    record["seconds"] = 1 / trips;
    link.sweep(record, [](Index bytes, double seconds) {
      return Json{{"bytes", bytes}, {"seconds", seconds / trips}};
    });
    return link.trial(1, record);
  });
}

Workload message_rate_probe(Senders senders) {
  return link_probe("a stream of 8-byte messages", senders, stream_exercise, [](const Link& link) {
    return link.trial(1, link.record("link-rate", {link.senders(), "messages/s"}, 1));
  });
}

Workload bandwidth_probe(Senders senders) {
  return link_probe("a stream of 8 MiB messages", senders, stream_exercise, [](const Link& link) {
    const auto gigabytes = [&](Index bytes) {
      return link.senders() * static_cast<double>(bytes) * 1e-9;
    };
    Record record =
        link.record("link-bandwidth", {gigabytes(longest_message * bytes_per_element), "GB/s"},
                    longest_message);
    link.sweep(record, [&](Index bytes, double seconds) {
      return Json{{"bytes", bytes},
                  {"gbytes_per_second", gigabytes(bytes) / seconds},
                  {"messages_per_second", link.senders() / seconds}};
    });
    return link.trial(longest_message, record);
  });
}

}  // namespace runnel::apps
