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

TEST(WorkloadOnRanks, TheMolecularCasesPassTheirChecks) {
  Runtime runtime;
  const ProcessGrid grid(runtime);
  apps::Meter meter;
  const apps::Bench bench{grid, {1e9, 1e9, 1}, meter};
  for (const auto& [material, atoms] :
       {std::pair{apps::Material::water, 648}, {apps::Material::polymer, 1000}}) {
    const apps::Record record = apps::md_workload(material, 1, 2).prepare(bench)();
    EXPECT_TRUE(record.passed());
    EXPECT_EQ(record.number("/problem/atoms"), atoms);
  }
}

}  // namespace
}  // namespace runnel::test
