#include <sys/resource.h>

#include <csignal>
#include <iostream>
#include <numeric>
#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

std::vector<int> counting_from(int first, Index count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

struct Ring {
  explicit Ring(const RuntimeOptions& options) : runtime(options) {}

  Vector<int> own_values(Index count) {
    return runtime.vector_from("sent", counting_from(comm.rank(), count), device);
  }

  Runtime runtime;
  DeviceLane device = runtime.device_lane("device");
  CommLane comm = runtime.comm_lane("ring");
  const int next = (comm.rank() + 1) % comm.ranks();
  const int previous = (comm.rank() + comm.ranks() - 1) % comm.ranks();
};

class RoutesOnRanks : public testing::TestWithParam<Route> {
 protected:
  Ring ring{routed(GetParam(), shuffled(world_rank()))};
};

TEST_P(RoutesOnRanks, DeviceMemoryTakesTheRouteAndHostMemoryIsNeverStaged) {
  if (world_size() == 1) GTEST_SKIP();  // A rank has no route to itself.
  EXPECT_EQ(ring.comm.route_to(ring.next).route, GetParam());
  constexpr Index count = 3'000'000;
  constexpr Index bytes = count * sizeof(int);
  const auto received = ring.runtime.vector<int>("received", count);
  const Exchange pass_on{ring.next, ring.previous};
  ring.comm.submit("device", pass_on, in(ring.own_values(count)), out(received));
  ring.comm.submit("host", pass_on, in(ring.runtime.host_vector<int>("a", count)),
                   out(ring.runtime.host_vector<int>("b", count)));
  EXPECT_EQ(ring.device.download(received), counting_from(ring.previous, count));
  ring.runtime.drain();
  const CommStatistics statistics = ring.comm.statistics();
  EXPECT_EQ(statistics.bytes_sent, 2 * bytes);
  EXPECT_EQ(statistics.bytes_received, 2 * bytes);
  EXPECT_EQ(statistics.bytes_by_peer_copy, GetParam() == Route::peer_copy ? bytes : 0);
  EXPECT_EQ(statistics.bytes_staged, GetParam() == Route::staged ? 2 * bytes : 0);
}

TEST_P(RoutesOnRanks, MessagesMatchInOrderWhateverTheirSizeAndMemory) {
  const std::vector<Index> sizes{100'000, 5, 7, 200'000, 3};
  const auto on_host = ring.runtime.host_vector<int>("on host", 7);
  ring.device.copy(ring.own_values(7), on_host);
  const auto inbox = ring.runtime.vector<int>("inbox", 300'015);
  const auto body = [sizes, next = ring.next, previous = ring.previous](
                        CommContext& comm, Message<const int> device, Message<const int> host,
                        Message<int> incoming) {
    Range part;
    for (const Index size : sizes) {
      part = {part.end, part.end + size};
      comm.receive(incoming.slice(part), previous);
      comm.send((size == host.size ? host : device).slice({0, size}), next);
    }
  };
  ring.comm.submit("several", body, in(ring.own_values(200'000)), in(on_host), out(inbox));
  std::vector<int> expected;
  for (const Index size : sizes) {
    for (const int value : counting_from(ring.previous, size)) expected.push_back(value);
  }
  EXPECT_EQ(ring.device.download(inbox), expected);
}

TEST_P(RoutesOnRanks, AMessageThatIsNotYetAwaitedHoldsUpNoOther) {
  if (world_size() != 2) GTEST_SKIP();  // It takes much memory, and two ranks show it.
  // More than any window holds. The second lane's message is received first.
  constexpr Index count = 70'000'000;
  CommLane second = ring.runtime.comm_lane("second");
  const auto large = ring.runtime.vector<int>("large", count);
  const auto small = ring.runtime.vector<int>("small", 100'000);
  ring.device.fill(large, ring.comm.rank() + 7);
  ring.device.fill(small, ring.comm.rank() + 9);
  if (ring.comm.rank() == 0) {
    ring.comm.submit("large", Send{1}, in(large));
    second.submit("small", Send{1}, in(small));
  } else {
    second.submit("small", Receive{0}, out(small));
    EXPECT_EQ(ring.device.download_last(small), 9);
    ring.comm.submit("large", Receive{0}, out(large));
  }
  EXPECT_EQ(ring.device.download_last(large), 7);
}

INSTANTIATE_TEST_SUITE_P(Each, RoutesOnRanks, testing::ValuesIn(routes_to_test()));

void add_one(DeviceContext& device, VectorView<int> x) {
  device.for_each(
      "add one", rows_of(x), KOKKOS_LAMBDA(Index i) { ++x(i); });
}

TEST(OverlapOnRanks, TheTimelineShowsAKernelWithinAMessagesFlight) {
  if (world_size() != 2) GTEST_SKIP();
  RuntimeOptions options = routed(Route::peer_copy, shuffled(1));
  options.keep_timeline = true;
  Ring ring(options);
  CommLane second = ring.runtime.comm_lane("second");
  const auto message = ring.own_values(100'000);
  const auto x = ring.own_values(1000);
  // The receiver posts only after it has the kernel's result, so the order is certain.
  if (ring.comm.rank() == 0) {
    ring.comm.submit("long", Send{1}, in(message));
    ring.device.submit({"add one", "compute"}, add_one, inout(x));
    second.submit("result", Send{1}, in(x));
  } else {
    second.submit("result", Receive{0}, out(x));
    ring.runtime.wait(x);
    ring.comm.submit("long", Receive{0}, out(message));
  }
  std::map<std::string, TaskSpan> spans;
  for (const TaskSpan& span : ring.runtime.timeline(1e9)) spans[span.name] = span;
  if (ring.comm.rank() != 0) return;
  EXPECT_EQ(spans.at("add one").phase, "compute");
  EXPECT_LT(spans.at("long").begin, spans.at("add one").end);
  EXPECT_LT(spans.at("add one").begin, spans.at("long").end);
}

TEST(CostsOnRanks, AreCountedExactly) {
  Ring ring(routed(Route::peer_copy, shuffled(2)));
  const auto x = ring.own_values(1000);
  const auto y = ring.runtime.vector<int>("y", 1000);
  const Costs before = ring.runtime.costs();
  for (int step = 0; step < 10; ++step) {
    ring.device.submit("add one", add_one, inout(x));
    ring.comm.submit("pass on", Exchange{ring.next, ring.previous}, in(x), out(y));
  }
  EXPECT_EQ(ring.device.download(y), counting_from(ring.previous + 10, 1000));
  const Costs costs = ring.runtime.costs().since(before);
  EXPECT_EQ(std::tuple(costs.host_waits, costs.launches, costs.messages), std::tuple(1, 10, 10));
  EXPECT_EQ(std::tuple(costs.bytes_sent, costs.bytes_received), std::tuple(40'000, 40'000));
}

// Tests of the programs start these on several ranks, and read what they print.

TEST(Scenario, DISABLED_OneRankCannotExportItsWindow) {
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  if (world_rank() == 1) limit.rlim_cur = 1 << 20;
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &limit);
  Ring ring(routed(Route::peer_copy, shuffled(1)));
  const auto received = ring.runtime.vector<int>("received", 100'000);
  ring.comm.submit("pass on", Exchange{ring.next, ring.previous}, in(ring.own_values(100'000)),
                   out(received));
  EXPECT_EQ(ring.device.download(received), counting_from(ring.previous, 100'000));
  const RouteChoice choice = ring.comm.route_to(ring.next);
  std::cout << std::to_string(ring.comm.rank()) + ": " + name_of(choice.route) + " (" +
                   choice.reason + ")\n";
}

void signal_during_a_peer_copy(int signal) {
  RuntimeOptions options = routed(Route::peer_copy, shuffled(1));
  options.watchdog_seconds = 3;
  Ring ring(options);
  const auto sent = ring.own_values(20'000'000);
  const auto received = ring.runtime.vector<int>("received", sent.size());
  for (int step = 0; step < 5; ++step) {
    ring.comm.submit("pass on", Exchange{ring.next, ring.previous}, in(sent), out(received));
    if (step == 2 && ring.comm.rank() == 1) std::raise(signal);
    ring.runtime.drain();
  }
  FAIL() << "the job outlived a rank";
}

TEST(Scenario, DISABLED_OneRankFreezesDuringAPeerCopy) { signal_during_a_peer_copy(SIGSTOP); }
TEST(Scenario, DISABLED_OneRankIsKilledDuringAPeerCopy) { signal_during_a_peer_copy(SIGKILL); }

TEST(Scenario, DISABLED_OneRankFreezesDuringSetUp) {
  RuntimeOptions options;
  options.watchdog_seconds = 2;
  Runtime runtime(options);
  if (world_rank() == 2) std::raise(SIGSTOP);
  const ProcessGrid grid(runtime);
  FAIL() << "the job outlived a rank";
}

}  // namespace
}  // namespace runnel::test
