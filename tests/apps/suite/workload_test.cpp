#include "apps/suite/workload.hpp"

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

TEST(WorkloadOnRanks, ARandomMultiplyPassesAndHasTheBlocksThatItNames) {
  Runtime runtime;
  const ProcessGrid grid(runtime);
  apps::Meter meter;
  const apps::Bench bench{grid, {1e9, 1e9, 1}, meter};
  const apps::Record record = apps::random_multiply_workload({{2, 3}, 2000, 4}).prepare(bench)();
  EXPECT_TRUE(record.passed());
  EXPECT_EQ(record.number("/problem/m"), 5000);
  EXPECT_NEAR(record.number("/profile/products").value(), 2000 * 4 * 4, 2000);
}

}  // namespace
}  // namespace runnel::test
