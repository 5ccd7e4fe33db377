#include "apps/site/network/traffic.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "runnel/support/strings.hpp"

namespace runnel::site {

Link link_from_figures(std::string name, double microseconds, double gigabytes_per_second,
                       double million_messages_per_second) {
  constexpr double ranks_to_saturate = 4;
  const Throughput rank{million_messages_per_second * 1e6, gigabytes_per_second * 1e9};
  return {std::move(name),
          microseconds * 1e-6,
          rank,
          {ranks_to_saturate * rank.messages_per_second, rank.bytes_per_second}};
}

const std::vector<Link>& known_links() {
  const auto link = [](const char* name, double gigabits, double microseconds, double rate) {
    constexpr double payload_share = 0.9;
    return link_from_figures(name, microseconds, payload_share * gigabits / 8, rate);
  };
  static const std::vector<Link> links{
      link("sdr", 8, 4, 0.5),     link("ddr", 16, 2.5, 1),    link("qdr", 32, 1.5, 2),
      link("fdr", 54.5, 1.3, 3),  link("edr", 100, 1.1, 4),   link("hdr", 200, 1.1, 5),
      link("ndr", 400, 1.1, 5),   link("1gbe", 1, 40, 0.1),   link("10gbe", 10, 15, 0.3),
      link("25gbe", 25, 12, 0.4), link("100gbe", 100, 2.5, 3)};
  return links;
}

std::optional<Link> measured_link(const std::vector<Record>& records, const std::string& platform) {
  const auto crosses = [](const Record& probe) {
    return probe.at("/problem/between_nodes") == true;
  };
  const auto merit = [&](const Record& probe) {
    return std::tuple(crosses(probe), platform_of(probe) == platform);
  };
  Runs probes;
  for (const Record& record : records) {
    if (starts_with(case_of(record), "probe-link-") && record.rate()) probes.push_back(&record);
  }
  const Record* best = nullptr;
  for (const Record* probe : probes) {
    if (best == nullptr || merit(*probe) >= merit(*best)) best = probe;
  }
  std::map<std::string, double> rates;
  for (const Record* probe : probes) {
    if (platform_of(*probe) == platform_of(*best) && crosses(*probe) == crosses(*best)) {
      rates[case_of(*probe)] = *probe->rate();
    }
  }
  for (const char* needed : {"probe-link-latency", "probe-link-rate", "probe-link-bandwidth"}) {
    if (rates.count(needed) == 0) return std::nullopt;
  }
  const auto alone = [&](const std::string& name) { return rates.at(name); };
  const auto together = [&](const std::string& name) {
    return rates.count(name + "-all") > 0 ? rates.at(name + "-all") : alone(name);
  };
  return Link{crosses(*best) ? "measured" : "within a node",
              1 / alone("probe-link-latency"),
              {alone("probe-link-rate"), 1e9 * alone("probe-link-bandwidth")},
              {together("probe-link-rate"), 1e9 * together("probe-link-bandwidth")},
              crosses(*best)};
}

Round::Round(Layout layout, double hops) : per_adapter_(layout.per_adapter), hops_(hops) {
  ranks_.loads.resize(2 * layout.ranks);
  adapters_.loads.resize(2 * layout.adapters());
}

void Round::Ports::carry(int from, int to, double items) {
  for (Load* load : {&loads[2 * from], &loads[2 * to + 1]}) {
    *load = {load->messages + 1, load->items + items};
    busiest = {std::max(busiest.messages, load->messages), std::max(busiest.items, load->items)};
  }
}

void Round::add(int from, int to, double items) {
  if (from / per_adapter_ == to / per_adapter_) return;
  ranks_.carry(from, to, items);
  adapters_.carry(from / per_adapter_, to / per_adapter_, items);
}

WireTime Round::time_on(const Link& link, double item_bytes) const {
  const Load rank = ranks_.busiest;
  const Load adapter = adapters_.busiest;
  if (rank.messages == 0) return {};
  // MPI asks the receiver before it sends a large message, which takes a round trip.
  constexpr double largest_eager_message = 16384;
  const double trips = rank.items * item_bytes / rank.messages > largest_eager_message ? 3 : 1;
  const double queueing = std::max((rank.messages - 1) / link.rank.messages_per_second,
                                   (adapter.messages - 1) / link.adapter.messages_per_second);
  return {hops_ * trips * link.latency + queueing,
          item_bytes * std::max(rank.items / link.rank.bytes_per_second,
                                adapter.items / link.adapter.bytes_per_second)};
}

double tree_hops(int members) { return std::ceil(std::log2(members)); }

}  // namespace runnel::site
