#include "runnel/blocksparse/dense/dense.hpp"

#include <gmock/gmock.h>

#include <cmath>

namespace runnel::blocksparse::internal {
namespace {

using testing::ElementsAre;

Coverage evenly_filled(int blocks, int size, double occupancy) {
  const Coverage::Axis axis{std::vector<int>(blocks, size),
                            std::vector<Index>(blocks, std::llround(occupancy * blocks * size))};
  return {axis, axis};
}

MultiplyOptions with_room(Index copy_bytes, Dense dense = Dense::where_it_wins) {
  MultiplyOptions options;
  options.copy_bytes = copy_bytes;
  options.dense = dense;
  return options;
}

/// The lowest occupancy that goes by the GEMM, in percent. Every higher one must do so too.
int percent_at_switch(int blocks, int size, const MultiplyOptions& options) {
  int first = 101;
  for (int percent = 100; percent > 0; --percent) {
    const Coverage matrix = evenly_filled(blocks, size, percent / 100.0);
    if (!plan_dense(matrix, matrix, options, true)) continue;
    EXPECT_EQ(percent, first - 1);
    first = percent;
  }
  return first;
}

constexpr Index plenty = Index{20} << 30;

TEST(DensePlan, SmallBlocksSwitchToTheGemmSooner) {
  const int large = percent_at_switch(250, 32, with_room(plenty));
  EXPECT_LE(large, 100);
  EXPECT_LT(percent_at_switch(1600, 5, with_room(plenty)), large);
}

TEST(DensePlan, StacksAreChargedForBatchesOfFewRows) {
  MultiplyOptions thin = with_room(plenty);
  thin.batch_bytes = 1 << 16;
  EXPECT_LT(percent_at_switch(1600, 5, thin), percent_at_switch(1600, 5, with_room(plenty)));
}

TEST(DensePlan, TheGemmIsChargedForCopyingThinStrips) {
  EXPECT_GT(percent_at_switch(250, 32, with_room(1 << 20)),
            percent_at_switch(250, 32, with_room(plenty)));
}

TEST(DensePlan, BlocksThatNoProductTouchesGetNoRoom) {
  const Coverage a{{{2, 3, 4}, {5, 0, 11}}, {{5, 6}, {6, 4}}};
  const Coverage b{{{5, 6}, {0, 7}}, {{7, 8}, {6, 0}}};
  const DensePlan plan =
      plan_dense(a, b, with_room(plenty, Dense::always), true).value_or(DensePlan{});
  EXPECT_THAT(plan.m.corners, ElementsAre(0, 2, 2, 6));
  EXPECT_THAT(plan.k.corners, ElementsAre(0, 0, 6));
  EXPECT_THAT(plan.n.corners, ElementsAre(0, 7, 7));
}

TEST(DensePlan, TheCopiesTakeAboutTheRoomThatTheyAreGiven) {
  const Coverage full = evenly_filled(2000, 23, 1);
  for (const Index room : {Index{64} << 20, Index{1} << 30, plenty}) {
    const auto [m, n, k] =
        plan_dense(full, full, with_room(room, Dense::always), true).value_or(DensePlan{});
    const Index values = (m.widest_strip() + n.widest_strip()) * k.widest_strip() +
                         m.widest_strip() * n.widest_strip();
    EXPECT_LT(values * Index{sizeof(double)}, room + room / 20);
    EXPECT_GT(values * Index{sizeof(double)}, room / 4);
  }
}

}  // namespace
}  // namespace runnel::blocksparse::internal
