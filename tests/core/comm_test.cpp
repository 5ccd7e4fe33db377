#include <numeric>
#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

TEST(CommOnRanks, LongMessagesGoInChunksAndAreCounted) {
  RuntimeOptions options = shuffled(1);
  options.message_chunk_bytes = 4000;
  Runtime runtime(options);
  auto ring = runtime.comm_lane("ring");
  auto lane = runtime.device_lane("lane");
  const int previous = (ring.rank() + ring.ranks() - 1) % ring.ranks();
  const auto values_of = [](int rank) {
    std::vector<int> values(100'000);
    std::iota(values.begin(), values.end(), rank);
    return values;
  };
  const auto sent = runtime.vector_from("sent", values_of(ring.rank()), lane);
  const auto received = runtime.vector<int>("received", sent.size());
  ring.submit("pass on", Exchange{(ring.rank() + 1) % ring.ranks(), previous}, in(sent),
              out(received));
  EXPECT_EQ(lane.download(received), values_of(previous));
  EXPECT_EQ(ring.statistics().messages, 1);
  EXPECT_EQ(ring.statistics().bytes, 400'000);
  EXPECT_GT(ring.statistics().seconds_in_flight, 0);
}

TEST(CommOnRanks, ALaneKeepsToItsOwnCommunicator) {
  MPI_Comm alike = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, world_rank() % 2, 0, &alike);
  Runtime runtime;
  auto lane = runtime.comm_lane("same parity", alike);
  MPI_Comm_free(&alike);
  const auto extremes = runtime.host_vector<double>("extremes", 2);
  extremes(0) = extremes(1) = world_rank();
  lane.submit("least", AllReduce{Reduction::min}, inout(extremes.slice({0, 1})));
  lane.submit("most", AllReduce{Reduction::max}, inout(extremes.slice({1, 2})));
  runtime.wait(extremes);
  EXPECT_EQ(extremes(0), world_rank() % 2);
  EXPECT_EQ(extremes(1), world_rank() + (world_size() - 1 - world_rank()) / 2 * 2);
}

std::string error_of_exchange(Exchange exchange, Index sent, Index expected) {
  Runtime runtime;
  return message_of<TaskError>([&] {
    runtime.comm_lane("net").submit("exchange", exchange, in(runtime.host_vector<char>("a", sent)),
                                    out(runtime.host_vector<char>("b", expected)));
    runtime.drain();
  });
}

TEST(Misuse, OfAGridsLaneAmongOneRankIsAnError) {
  Runtime runtime;
  const ProcessGrid grid(runtime, 1, 1);
  const auto x = runtime.vector<double>("x", 3);
  EXPECT_THAT(message_of<UsageError>([&] { grid.lanes().row.send("shift", x, 0); }),
              HasSubstr("'shift' has no other rank"));
}

TEST(Misuse, OfMessagesNamesTheTask) {
  EXPECT_EQ(error_of_exchange({0, 5}, 4, 4),
            "task 'exchange' on lane 'net' failed: there is no rank 5 among the lane's 1");
  EXPECT_THAT(error_of_exchange({0, 0}, 3, 4),
              HasSubstr("rank 0 sent 3 bytes where 4 were expected"));
}

TEST(Misuse, OfSizesNeverShowsTheHeaderOfALongMessage) {
  EXPECT_THAT(error_of_exchange({0, 0}, 8, 100'000),
              HasSubstr("rank 0 sent 8 bytes where 100000 were expected"));
  EXPECT_THAT(error_of_exchange({0, 0}, 8000, 100'000),
              HasSubstr("rank 0 sent 8000 bytes where 100000 were expected"));
  EXPECT_THAT(error_of_exchange({0, 0}, 200'000, 100'000),
              HasSubstr("rank 0 sent 200000 bytes where 100000 were expected"));
  EXPECT_THAT(error_of_exchange({0, 0}, 100'000, 80),
              HasSubstr("rank 0 sent another size where 80 bytes were expected"));
}

// A test of the programs starts this one on several ranks, and watches them all end.
TEST(Scenario, DISABLED_OneRankFails) {
  Runtime runtime;
  auto all = runtime.comm_lane("all");
  const auto x = runtime.host_vector<int>("x", 1);
  const auto prepare = [fails = all.rank() == 1](HostContext&, HostVectorView<int> value) {
    if (fails) throw WrongAnswer("boom");
    value(0) = 1;
  };
  runtime.host_lane("cpu").submit("prepare", prepare, out(x));
  all.submit("sum", AllReduce{Reduction::sum}, inout(x));
  runtime.drain();
  FAIL() << "the job outlived a rank's error";
}

}  // namespace
}  // namespace runnel::test
