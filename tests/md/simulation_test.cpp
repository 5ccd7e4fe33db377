#include "md/simulation.hpp"

#include <cmath>

#include "md/direct_sum.hpp"
#include "md/lattice.hpp"
#include "md/velocities.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

using namespace md;

/// A shaken crystal that fills `filled` of the box, with types at random.
System crystal(const Point& box, const Point& filled, int types, double cutoff) {
  System system;
  system.box = {{-1, 2, 0}, {box[0] - 1, box[1] + 2, box[2]}};
  const Box region{{-1, 2, 0}, {filled[0] - 1.7, filled[1] + 1.3, filled[2] - 0.7}};
  system.atoms.positions = Lattice::named("fcc", 0.85, true)->sites(system.box, region);
  Random random(7);
  for (Point& position : system.atoms.positions) {
    for (double& x : position) x += random.real(-0.08, 0.08);
    system.atoms.types.push_back(random.between(0, types - 1));
  }
  system.atoms.velocities.resize(system.atoms.size());
  system.pair.given.assign(types, std::vector<std::optional<LennardJones>>(types));
  system.pair.shift = true;
  for (int type = 0; type < types; ++type) {
    system.masses.push_back(1 + type);
    system.pair.given[type][type] =
        LennardJones{1 - 0.2 * type, 1 - 0.05 * type, cutoff - 0.2 * type};
  }
  system.integrate = true;
  create_velocities(system, {1.5, 11});
  return system;
}

System cube(double side, int types = 1, double cutoff = 2.5) {
  return crystal({side, side, side}, {side, side, side}, types, cutoff);
}

class Simulation : public testing::TestWithParam<Kernels> {
 protected:
  RunResult expect_direct_sums(System system, const RunOptions& options = {}) {
    RunResult result = run(runtime, system, 20, options);
    EXPECT_EQ(verify_forces(system, result.final_state, 400),
              std::min<Index>(400, system.atoms.size()));
    return result;
  }

  static bool tuned() { return GetParam() == Kernels::tuned; }

  Runtime runtime{shuffled(6, GetParam())};
};

TEST_P(Simulation, ForcesEqualDirectSums) {
  EXPECT_EQ(expect_direct_sums(cube(15)).used_tiles, tuned());
  expect_direct_sums(crystal({20, 9, 12}, {20, 9, 12}, 3, 2.5));
}

TEST_P(Simulation, BoxesMayBeSmallerThanTheCutoff) {
  expect_direct_sums(cube(5.2, 2));
  expect_direct_sums(crystal({1.9, 3.5, 9}, {1.9, 3.5, 9}, 1, 2.5));
}

TEST_P(Simulation, CapacitiesGrowForADropletInAVacuum) {
  expect_direct_sums(crystal({60, 60, 60}, {10, 10, 10}, 2, 2.5));
  expect_direct_sums(crystal({1e5, 1e5, 1e5}, {6, 6, 6}, 1, 2.5));
}

TEST_P(Simulation, TilesShrinkToTheSharedMemoryAndThenGiveWay) {
  RunOptions options;
  options.shared_bytes_cap = 24 << 10;
  EXPECT_EQ(expect_direct_sums(cube(15), options).used_tiles, tuned());
  options.shared_bytes_cap = 48 << 10;
  EXPECT_FALSE(expect_direct_sums(cube(11, 1, 5), options).used_tiles);
}

TEST_P(Simulation, ForcesAreTheEnergysGradient) {
  System system = cube(7, 2);
  const RunResult at_rest = run(runtime, system, 0);
  constexpr double nudge = 1e-6;
  for (int axis = 0; axis < 3; ++axis) {
    const auto energy = [&](double shift) {
      System moved = system;
      moved.atoms.positions[17][axis] += shift;
      return run(runtime, moved, 0).last_thermo.pair_energy;
    };
    EXPECT_NEAR(at_rest.final_state.forces[17][axis],
                (energy(-nudge) - energy(nudge)) / (2 * nudge), 1e-4);
  }
}

TEST_P(Simulation, ConservesEnergyAndRepeatsToTheBit) {
  System first = cube(9, 2);
  first.timestep = 0.002;
  first.thermo_interval = 50;
  System second = first;
  std::vector<double> totals;
  RunOptions options;
  options.on_thermo = [&](const Thermo& thermo) {
    totals.push_back(thermo.pair_energy + thermo.kinetic_energy);
  };
  EXPECT_GT(run(runtime, first, 300, options).neighbor_builds, 2);
  ASSERT_EQ(totals.size(), 7U);
  EXPECT_THAT(totals, testing::Each(testing::DoubleNear(totals[0], 2e-4 * std::abs(totals[0]))));
  run(runtime, second, 300);
  EXPECT_EQ(first.atoms.positions, second.atoms.positions);
}

TEST_P(Simulation, ALostAtomOrANanNamesTheStepAndTheAtom) {
  System fast = cube(9);
  fast.step = 40;
  fast.atoms.velocities[12][1] = 1e7;
  EXPECT_THAT(message_of<WrongAnswer>([&] { run(runtime, fast, 50); }),
              HasSubstr("at step 40, atom 13 is lost"));
  System overlapping = cube(9);
  overlapping.neighbor = {0.3, 20, 0, false};
  overlapping.atoms.positions[30] = overlapping.atoms.positions[8];
  EXPECT_THAT(message_of<WrongAnswer>([&] { run(runtime, overlapping, 50); }),
              HasSubstr("at step 0, atom 9 is lost"));
}

TEST_P(Simulation, TheCheckCatchesAWrongForce) {
  System system = cube(7);
  RunResult result = run(runtime, system, 5);
  result.final_state.forces[0][2] += 1e-5;
  EXPECT_THAT(message_of<WrongAnswer>([&] { verify_forces(system, result.final_state, 1); }),
              HasSubstr("force of atom 1"));
}

INSTANTIATE_TEST_SUITE_P(Each, Simulation, both_kernels(), kernels_name);

}  // namespace
}  // namespace runnel::test
