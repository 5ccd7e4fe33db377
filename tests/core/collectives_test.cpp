#include <numeric>
#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

/// Values of very different sizes, whose sum shows the order in which it was taken.
std::vector<double> values_of(int rank, Index count) {
  Random random(rank + 1);
  std::vector<double> values = random.reals(count);
  for (double& value : values) value = std::ldexp(value, random.between(-30, 30));
  return values;
}

std::vector<double> sum_in_order_of_ranks(Index count) {
  std::vector<double> total = values_of(0, count);
  for (int rank = 1; rank < world_size(); ++rank) {
    const std::vector<double> terms = values_of(rank, count);
    for (Index i = 0; i < count; ++i) total[i] += terms[i];
  }
  return total;
}

Range part_of(const PartSizes& sizes, int rank) {
  const Index begin = std::accumulate(sizes.begin(), sizes.begin() + rank, Index{0});
  return {begin, begin + sizes[rank]};
}

void append(std::vector<double>& to, const std::vector<double>& from, Range part) {
  to.insert(to.end(), from.begin() + part.begin, from.begin() + part.end);
}

/// Each collective, with parts that are short, long, equal and uneven.
class CollectivesOnRanks : public testing::TestWithParam<Route> {
 protected:
  template <class Check>
  void for_each_shape(Check check) {
    for (const Index unit : {3, 30'000}) {
      for (const bool even : {true, false}) {
        // What `from` sends to `to`. Some uneven parts are empty.
        const auto size = [=](int from, int to) {
          return even ? unit : (from + 2 * to) % 3 * unit;
        };
        check(size, even);
      }
    }
  }

  template <class Size>
  PartSizes for_each_rank(Size size) {
    PartSizes sizes;
    for (int peer = 0; peer < ranks; ++peer) sizes.push_back(size(peer));
    return sizes;
  }

  Vector<double> own_values(Index count) {
    return runtime.vector_from("own", values_of(rank, count), device);
  }

  Runtime runtime{routed(GetParam(), shuffled(world_rank()))};
  DeviceLane device = runtime.device_lane("device");
  CommLane comm = runtime.comm_lane("comm");
  const int rank = comm.rank();
  const int ranks = comm.ranks();
};

TEST_P(CollectivesOnRanks, AllGather) {
  for_each_shape([&](auto size, bool even) {
    const PartSizes sizes = for_each_rank([&](int from) { return size(from, 1); });
    const auto all = runtime.vector<double>("all", part_of(sizes, ranks - 1).end);
    comm.submit("gather", AllGather{even ? PartSizes() : sizes}, in(own_values(sizes[rank])),
                out(all));
    std::vector<double> expected;
    for (int from = 0; from < ranks; ++from) {
      append(expected, values_of(from, sizes[from]), {0, sizes[from]});
    }
    EXPECT_EQ(device.download(all), expected);
  });
}

TEST_P(CollectivesOnRanks, AllToAll) {
  for_each_shape([&](auto size, bool even) {
    const auto sent_by = [&](int from) {
      return for_each_rank([&](int to) { return size(from, to); });
    };
    const auto total = [&](const PartSizes& sizes) { return part_of(sizes, ranks - 1).end; };
    const PartSizes received = for_each_rank([&](int from) { return size(from, rank); });
    const auto incoming = runtime.vector<double>("incoming", total(received));
    comm.submit("transpose", even ? AllToAll{} : AllToAll{sent_by(rank), received},
                in(own_values(total(sent_by(rank)))), out(incoming));
    std::vector<double> expected;
    for (int from = 0; from < ranks; ++from) {
      append(expected, values_of(from, total(sent_by(from))), part_of(sent_by(from), rank));
    }
    EXPECT_EQ(device.download(incoming), expected);
  });
}

TEST_P(CollectivesOnRanks, ReduceScatter) {
  for_each_shape([&](auto size, bool even) {
    const PartSizes sizes = for_each_rank([&](int to) { return size(1, to); });
    const Index count = part_of(sizes, ranks - 1).end;
    const auto result = runtime.vector<double>("result", sizes[rank]);
    comm.submit("sum", ReduceScatter{Reduction::sum, even ? PartSizes() : sizes},
                in(own_values(count)), out(result));
    std::vector<double> expected;
    append(expected, sum_in_order_of_ranks(count), part_of(sizes, rank));
    EXPECT_EQ(device.download(result), expected);
  });
}

TEST_P(CollectivesOnRanks, AllReduceAndBroadcastOfABlockWithGaps) {
  for (const Index rows : {1, 700, 50'001}) {
    const auto block = runtime.matrix<double>("padded", rows + 5, 7).slice({2, rows + 2});
    device.upload(values_of(rank, block.size()), block);
    comm.submit("sum", AllReduce{Reduction::sum}, inout(block));
    EXPECT_EQ(device.download(block), sum_in_order_of_ranks(block.size()));

    device.upload(values_of(rank, block.size()), block);
    comm.submit("broadcast", Broadcast{ranks / 2}, inout(block));
    EXPECT_EQ(device.download(block), values_of(ranks / 2, block.size()));
  }
}

TEST_P(CollectivesOnRanks, ReductionsTakeEachKindOfNumber) {
  const auto reduced = [&](auto value, Reduction reduction) {
    const auto x = runtime.vector_from("x", std::vector{value}, device);
    comm.submit("reduce", AllReduce{reduction}, inout(x));
    return device.download_last(x);
  };
  EXPECT_EQ(reduced(-rank, Reduction::min), 1 - ranks);
  EXPECT_EQ(reduced(~0U - rank, Reduction::max), ~0U);
  EXPECT_EQ(reduced(Index{1} << 40, Reduction::sum), Index{ranks} << 40);
  EXPECT_EQ(reduced(0.5F * rank, Reduction::max), 0.5F * (ranks - 1));
}

TEST_P(CollectivesOnRanks, BroadcastsDownATreeAndAlongAChain) {
  // Short chunks make these messages count as long ones.
  RuntimeOptions options = runtime.options();
  options.message_chunk_bytes = 40'000;
  Runtime chunked(options);
  auto lane = chunked.device_lane("device");
  auto all = chunked.comm_lane("all");
  for (const Index count : {5000, 300'000}) {
    const auto x = chunked.vector_from("x", values_of(rank, count), lane);
    all.submit("broadcast", Broadcast{ranks - 1}, inout(x));
    EXPECT_EQ(lane.download(x), values_of(ranks - 1, count));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, CollectivesOnRanks, testing::ValuesIn(routes_to_test()));

TEST(Misuse, OfPartSizesIsNamed) {
  const auto error_of = [](const AllGather& gather) {
    Runtime runtime;
    return message_of<TaskError>([&] {
      runtime.comm_lane("net").submit("gather", gather, in(runtime.host_vector<int>("own", 2)),
                                      out(runtime.host_vector<int>("all", 3)));
    });
  };
  EXPECT_THAT(error_of({}), HasSubstr("part has 8 bytes, where the counts give it 12"));
  EXPECT_THAT(error_of({{2}}),
              HasSubstr("3 elements do not divide among 1 ranks as the counts say"));
}

}  // namespace
}  // namespace runnel::test
