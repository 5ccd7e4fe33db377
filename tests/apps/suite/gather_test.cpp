#include "apps/records/telemetry.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

TEST(TelemetryOnRanks, EveryRankLearnsTheUsageOfThoseThatGaveOne) {
  Runtime runtime;
  const ProcessGrid grid(runtime);
  backend::Reading own;
  own.watts = 100 + grid.rank();
  own.temperature_celsius = -5;
  own.throttling = grid.rank();
  const auto gpus =
      apps::gather_usage(grid, grid.rank() % 2 == 0 ? std::optional(own) : std::nullopt);
  ASSERT_EQ(gpus.size(), (grid.ranks() + 1) / 2U);
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    EXPECT_EQ(gpus[i].watts, 100 + 2 * i);
    EXPECT_EQ(gpus[i].throttling, 2 * i);
    EXPECT_EQ(gpus[i].temperature_celsius, -5);
    EXPECT_EQ(gpus[i].sm_clock_mhz, std::nullopt);
  }
}

}  // namespace
}  // namespace runnel::test
