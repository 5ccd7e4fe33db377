// What a multiply costs in waits, launches and bytes. These counts are the same on any machine.
#include <set>

#include "tests/blocksparse/oracle.hpp"

namespace runnel::test {
namespace {

class MultiplyCostsOnRanks : public testing::Test {
 protected:
  /// Those of a second call, since the first also prepares the distribution.
  template <class Action>
  Costs costs_of(Action action) {
    action();
    runtime.drain();
    const Costs before = runtime.costs();
    action();
    runtime.drain();
    Costs costs = runtime.costs().since(before);
    --costs.host_waits;
    return costs;
  }

  Costs costs_of_square(const Blocks& blocks) {
    const BlockMatrix a = blocks.on(grid);
    return costs_of([&] { multiply(grid, a, a, options); });
  }

  /// The bytes of the other ranks' blocks that have a product on this one, with their rows and
  /// columns.
  Index bytes_used_here(const Blocks& a) const {
    const Ownership own = own_blocks(grid, a.row_sizes, a.column_sizes, a.distribution);
    std::set<int> in_left;
    std::set<int> in_right;
    for (const auto& [place, values] : a.blocks) {
      if (own.rows[place.first] != 0) in_left.insert(place.second);
      if (own.columns[place.second] != 0) in_right.insert(place.first);
    }
    Index bytes = 0;
    for (const auto& [place, values] : a.blocks) {
      const auto [row, column] = place;
      if (own.holds(row, column)) continue;
      const bool is_used = (own.rows[row] != 0 && in_right.count(column) > 0) ||
                           (own.columns[column] != 0 && in_left.count(row) > 0);
      if (is_used) bytes += static_cast<Index>(values.size() * sizeof(double) + 2 * sizeof(int));
    }
    return bytes;
  }

  /// A rank's masks, counts and agreements, for matrices of a few hundred block rows.
  Index bytes_of_notes() const { return Index{1300} * (grid.p() + grid.q() - 2); }

  static Distribution in_runs(int blocks, const ProcessGrid& grid) {
    Distribution distribution;
    for (int block = 0; block < blocks; ++block) {
      distribution.process_rows.push_back(block * grid.p() / blocks);
      distribution.process_columns.push_back(block * grid.ranks() / blocks % grid.q());
    }
    return distribution;
  }

  Runtime runtime{shuffled(2)};
  ProcessGrid grid{runtime};
  Random random{3};
  MultiplyOptions options{1, 0, Op::none, Op::none, false, 0, Dense::never};
  /// One for C's blocks and one for their values; on several ranks, three more for the routing.
  Index waits_for_the_plan = grid.ranks() == 1 ? 2 : 5;
};

TEST_F(MultiplyCostsOnRanks, ARankGetsOnlyTheBlocksThatItUses) {
  Blocks a = banded_blocks(random, 240, 16, 3);
  for (const Distribution& distribution : {Distribution{}, in_runs(240, grid)}) {
    a.distribution = distribution;
    const Index received = costs_of_square(a).bytes_received;
    EXPECT_GE(received, bytes_used_here(a));
    EXPECT_LE(received, bytes_used_here(a) + bytes_of_notes());
  }
}

TEST_F(MultiplyCostsOnRanks, EachStageWaitsOnce) {
  const std::vector<int> sizes(150, 3);
  const Blocks a = random_blocks(random, sizes, sizes, 0.2);
  const Costs in_one = costs_of_square(a);
  EXPECT_EQ(in_one.host_waits, waits_for_the_plan + 1);
  if (grid.ranks() == 1) return;

  // A stage is an all-to-all of rows, one of columns and one of values, for each factor that
  // travels.
  options.copy_bytes = 100'000;
  const Costs in_several = costs_of_square(a);
  const Index more_stages = (in_several.messages - in_one.messages) / (grid.p() > 1 ? 6 : 3);
  EXPECT_GT(more_stages, 2);
  EXPECT_EQ(in_several.host_waits, in_one.host_waits + more_stages);
  EXPECT_EQ(in_several.bytes_received, in_one.bytes_received);
}

TEST_F(MultiplyCostsOnRanks, AReusedPlanLeavesTheValuesAlone) {
  const Blocks a = banded_blocks(random, 240, 16, 3);
  const Costs whole = costs_of_square(a);
  MultiplyPlan plan;
  options.plan = &plan;
  const Costs reused = costs_of_square(a);
  // Each call makes a new empty C, and the ranks agree that nothing has changed.
  EXPECT_EQ(reused.host_waits, grid.ranks() == 1 ? 0 : 1);
  EXPECT_LT(reused.launches, whole.launches / 3);
  EXPECT_LE(reused.bytes_received, bytes_used_here(a));
}

TEST_F(MultiplyCostsOnRanks, ATransposeIsOneAllToAllOfEachTable) {
  const BlockMatrix a = banded_blocks(random, 240, 4, 3).on(grid);
  const Costs costs = costs_of([&] { transposed(grid, a); });
  EXPECT_EQ(costs.messages, grid.ranks() == 1 ? 0 : 4);  // Amounts, rows, columns and values.
  EXPECT_EQ(costs.host_waits, grid.ranks() == 1 ? 1 : 3);
}

}  // namespace
}  // namespace runnel::test
