#include "runnel/core/comm/ring_check.hpp"

#include <numeric>

#include "runnel/core/runtime_views.hpp"

namespace runnel {
namespace {

void count_from(DeviceContext& device, Index first, VectorView<Index> values) {
  device.for_each(
      "count", rows_of(values), KOKKOS_LAMBDA(Index i) { values(i) = first + i; });
}

}  // namespace

bool ring_messages_arrive(Runtime& runtime) {
  auto device = runtime.device_lane("ring check");
  auto ring = runtime.comm_lane("ring");
  const int next = (ring.rank() + 1) % ring.ranks();
  const int previous = (ring.rank() + ring.ranks() - 1) % ring.ranks();
  bool whole = true;
  // MPIs send short and long messages by different paths.
  for (const Index size : {Index{8}, Index{1} << 18}) {
    const auto sent = runtime.vector<Index>("sent", size);
    const auto received = runtime.vector<Index>("received", size);
    device.submit("count", count_from, Index{ring.rank()}, out(sent));
    device.fill(received, -1);
    ring.submit("ring", Exchange{next, previous}, in(sent), out(received));
    std::vector<Index> expected(size);
    std::iota(expected.begin(), expected.end(), previous);
    whole = device.download(received) == expected && whole;

    // Some that send from device memory cannot broadcast from it without blocking.
    if (ring.rank() == 0) {
      ring.submit("broadcast", Broadcast{0}, in(sent));
    } else {
      ring.submit("broadcast", Broadcast{0}, out(sent));
    }
    std::iota(expected.begin(), expected.end(), 0);
    whole = device.download(sent) == expected && whole;
  }
  runtime.drain();
  return whole;
}

std::vector<RouteChoice> ring_routes(Runtime& runtime) {
  const CommLane ring = runtime.comm_lane("ring");
  std::vector<RouteChoice> routes(ring.ranks());
  for (int peer = 0; peer < ring.ranks(); ++peer) routes[peer] = ring.route_to(peer);
  return routes;
}

}  // namespace runnel
