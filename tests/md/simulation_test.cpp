#include <malloc.h>

#include <cmath>

#include "runnel/core/job/mpi_session.hpp"
#include "runnel/md.hpp"
#include "tests/helpers.hpp"
#include "tests/md/potentials.hpp"

namespace runnel::test {
namespace {

using namespace md;
using namespace md::internal;

/// A shaken crystal that fills `filled` of the box, with types at random.
System crystal(const Point& box, const Point& filled, int types, double cutoff,
               double density = 0.85) {
  System system;
  system.box = {{-1, 2, 0}, {box[0] - 1, box[1] + 2, box[2]}};
  const Box region{{-1, 2, 0}, {filled[0] - 1.7, filled[1] + 1.3, filled[2] - 0.7}};
  Random random(7);
  for (Point position : Lattice::named("fcc", density, true)->sites(system.box, region)) {
    for (double& x : position) x += random.real(-0.08, 0.08);
    system.atoms.append(system.atoms.next_id(), position, random.between(0, types - 1),
                        random.real(-0.5, 0.5));
  }
  system.set_types(types);
  system.pair.style = PairStyle::lj_cut;
  system.pair.shift = true;
  for (int type = 0; type < types; ++type) {
    system.masses[type] = 1 + type;
    system.pair.given[type][type] =
        LennardJones{1 - 0.2 * type, 1 - 0.05 * type, cutoff - 0.2 * type};
  }
  create_velocities(system, {1.5, 11});
  return system;
}

System cube(double side, int types = 1, double cutoff = 2.5) {
  return crystal({side, side, side}, {side, side, side}, types, cutoff);
}

System charged(PairStyle style, int types) {
  System system = cube(8, types);
  system.pair.style = style;
  system.pair.damping = 0.8;
  system.pair.default_coulomb_cutoff = 2.8;
  for (int type = 0; type < types; ++type) system.pair.given[type][type]->coulomb_cutoff = 2.8;
  return system;
}

System metal(int types) {
  System system = crystal({14.4, 10.8, 21.6}, {14.4, 10.8, 21.6}, types, 1, 4 / std::pow(3.6, 3));
  EamTables tables = parse_setfl("made up", setfl_text(true), *Units::named("metal"), true).tables;
  tables.element_of_type = {1, 0, 1};
  system.pair.style = PairStyle::eam_fs;
  system.pair.eam = std::make_shared<EamTables>(tables);
  return system;
}

std::vector<System> of_every_style() {
  return {cube(7, 2),
          charged(PairStyle::lj_cut_coul_cut, 1),
          charged(PairStyle::lj_cut_coul_cut, 2),
          charged(PairStyle::lj_cut_coul_dsf, 1),
          charged(PairStyle::lj_cut_coul_dsf, 3),
          metal(1),
          metal(3)};
}

class SimulationOnRanks : public testing::TestWithParam<Kernels> {
 protected:
  RunResult expect_direct_sums(System system, const RunOptions& options = {}, Index steps = 20) {
    RunResult result = run(ranks, system, steps, options);
    const Index samples =
        std::min<Index>(system.pair.is_embedded_atom() ? 40 : 300, system.atoms.size());
    EXPECT_EQ(verify_forces(system, result.final_state, samples), samples);
    return result;
  }

  static bool tuned() { return GetParam() == Kernels::tuned; }

  Runtime runtime{shuffled(6 + world_rank(), GetParam())};
  ProcessGrid ranks{runtime, 1, world_size()};
};

TEST_P(SimulationOnRanks, ForcesEqualDirectSums) {
  EXPECT_EQ(expect_direct_sums(cube(15)).used_tiles, tuned());
  expect_direct_sums(crystal({20, 9, 12}, {20, 9, 12}, 3, 2.5));
  for (const System& system : of_every_style()) expect_direct_sums(system, {}, 10);
}

TEST_P(SimulationOnRanks, BoxesMayBeSmallerThanTheCutoffAndRanksEmpty) {
  expect_direct_sums(cube(5.2, 2));
  expect_direct_sums(crystal({1.9, 3.5, 9}, {1.9, 3.5, 9}, 1, 2.5));
}

TEST_P(SimulationOnRanks, CapacitiesGrowForUnevenDensities) {
  expect_direct_sums(crystal({60, 60, 60}, {10, 10, 10}, 2, 2.5));
  expect_direct_sums(crystal({8, 8, 90}, {8, 8, 9}, 1, 2.5));
  expect_direct_sums(crystal({1e5, 1e5, 1e5}, {6, 6, 6}, 1, 2.5), {}, 5);
  System compressed = crystal({12, 12, 12}, {6, 6, 6}, 1, 2.5, 3);
  compressed.timestep = 1e-4;
  expect_direct_sums(compressed);
}

TEST_P(SimulationOnRanks, ListsGrowWhenAtomsCrowdTogether) {
  // Atoms that feel almost nothing all fall towards one point, so every list outgrows the last.
  System falling = crystal({16, 16, 16}, {16, 16, 16}, 1, 2.5, 0.3);
  falling.pair.given[0][0] = LennardJones{1e-3, 0.3, 2.5};
  const Point centre{7, 10, 8};
  for (Index atom = 0; atom < falling.atoms.size(); ++atom) {
    for (int axis = 0; axis < 3; ++axis)
      falling.atoms.velocities[atom][axis] =
          2 * (centre[axis] - falling.atoms.positions[atom][axis]);
  }
  for (const bool checks : {true, false}) {
    System ahead = falling;
    ahead.neighbor = {0.3, checks ? 1 : 2, 0, checks};
    System watched = ahead;
    watched.thermo_interval = 1;
    const RunResult result = expect_direct_sums(ahead, {}, 50);
    const RunResult reference = run(ranks, watched, 50);
    EXPECT_EQ(result.neighbor_builds, reference.neighbor_builds);
    EXPECT_NEAR(result.last_thermo.pair_energy(), reference.last_thermo.pair_energy(), 1e-12);
  }
}

TEST_P(SimulationOnRanks, TilesShrinkToTheSharedMemoryAndThenGiveWay) {
  RunOptions options;
  options.shared_bytes_cap = 24 << 10;
  EXPECT_EQ(expect_direct_sums(cube(18), options, 5).used_tiles, tuned());
  options.shared_bytes_cap = 48 << 10;
  EXPECT_FALSE(expect_direct_sums(cube(11, 1, 5), options, 5).used_tiles);
}

TEST_P(SimulationOnRanks, QuadsFindEveryPairOfALongCutoff) {
  if (!tuned()) return;
  RunOptions options;
  options.shared_bytes_cap = 0;
  options.lists_as_a_gpu = true;
  System vapour = crystal({9, 30, 400}, {9, 9, 9}, 2, 4);
  for (const double z : {50, 51, 92, 93, 134, 135, 176, 177, 218})
    vapour.atoms.append(vapour.atoms.next_id(), {z / 50, 20, 1.1 * z}, 0);
  System rod = crystal({80, 9, 9}, {80, 5, 5}, 1, 4);
  rod.box = {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}};
  for (System system : {cube(13, 3, 4), cube(5.2, 1, 3.5), vapour, rod, metal(3)}) {
    system.neighbor = {system.pair.is_embedded_atom() ? 2 : 0.3, 1, 0, true};
    EXPECT_FALSE(expect_direct_sums(system, options, 12).used_tiles);
    if (system.pair.is_embedded_atom()) continue;
    system.precision = ForcePrecision::mixed;
    expect_direct_sums(system, options, 2);
  }
}

TEST_P(SimulationOnRanks, ForcesAreTheEnergysGradient) {
  for (System system : of_every_style()) {
    SCOPED_TRACE(system.pair.style_name());
    const RunResult at_rest = run(ranks, system, 0);
    constexpr double nudge = 1e-6;
    const int axis = system.types() % 3;
    const auto energy = [&](double shift) {
      System moved = system;
      moved.atoms.positions[17][axis] += shift;
      return run(ranks, moved, 0).last_thermo.pair_energy();
    };
    EXPECT_NEAR(at_rest.final_state.forces[17][axis],
                (energy(-nudge) - energy(nudge)) / (2 * nudge), 1e-4);
  }
}

TEST_P(SimulationOnRanks, ConservesEnergyAndRepeatsToTheBit) {
  System first = cube(9, 2);
  first.timestep = 0.002;
  first.thermo_interval = 50;
  System second = first;
  std::vector<double> totals;
  RunOptions options;
  options.on_thermo = [&](const Thermo& thermo) {
    totals.push_back(thermo.pair_energy() + thermo.kinetic_energy);
  };
  EXPECT_GT(run(ranks, first, 200, options).neighbor_builds, 2);
  ASSERT_EQ(totals.size(), 5U);
  EXPECT_THAT(totals, testing::Each(testing::DoubleNear(totals[0], 2e-4 * std::abs(totals[0]))));
  run(ranks, second, 200);
  EXPECT_EQ(first.atoms.positions, second.atoms.positions);
}

TEST_P(SimulationOnRanks, MovesAsOnOneRankEvenWithInteriorTilesAndFastAtoms) {
  System divided = crystal({6, 6, 110}, {6, 6, 110}, 2, 2.5);
  divided.thermostat = NoseHoover{1.5, 1, 0.1};
  divided.neighbor = {0.3, 10, 0, false};
  // This one feels nothing, and crosses 45% of the box between two lists.
  divided.pair.given[1][1]->epsilon = 0;
  divided.masses[1] = 1e-8;
  std::fill(divided.atoms.types.begin(), divided.atoms.types.end(), 0);
  divided.atoms.types[5] = 1;
  divided.atoms.velocities[5] = {0, 0, 1000};
  System alone = divided;

  const RunResult result = run(ranks, divided, 30);
  run(ProcessGrid(runtime, MPI_COMM_SELF), alone, 30);
  EXPECT_EQ(divided.atoms.crossings, alone.atoms.crossings);
  EXPECT_EQ(divided.atoms.crossings[5][2], 1);
  for (Index atom = 0; atom < alone.atoms.size(); ++atom) {
    ASSERT_THAT(divided.atoms.positions[atom],
                testing::Pointwise(testing::DoubleNear(1e-9), alone.atoms.positions[atom]));
  }
  EXPECT_EQ(result.timings.messages.messages > 0, ranks.ranks() > 1);
}

TEST_P(SimulationOnRanks, StatisticsEqualLoopsOverTheAtoms) {
  System system = cube(8, 2);
  for (int& id : system.atoms.ids) id = 3 * id + 1000;
  const Group heavy = system.atoms_where([&](Index atom) { return system.atoms.types[atom] == 1; });
  system.groups["heavy"] = heavy;
  system.groups["empty"] = system.atoms_where([](Index /*atom*/) { return false; });
  const std::vector<Point> starts = system.origins["start"] = system.atoms.positions;
  RunOptions options;
  options.wraps_at_end = false;
  options.statistics = {
      {Statistic::sum, Statistic::potential_energy},
      {Statistic::sum, Statistic::kinetic_energy},
      {Statistic::sum, Statistic::motion, 4, "all", "heavy"},
      {Statistic::least, Statistic::force, 1, "heavy"},
      {Statistic::greatest, Statistic::velocity, 0, "empty"},
      {Statistic::sum_of_squares, Statistic::displacement, 2, "heavy", "all", "start", true}};
  const RunResult result = run(ranks, system, 40, options);

  double motion = 0;
  double least = HUGE_VAL;
  double squares = 0;
  const double centre = system.centre_of_mass(heavy).z;
  for (Index atom = 0; atom < system.atoms.size(); ++atom) {
    if (!heavy.contains(atom)) continue;
    motion += 2 * system.atoms.velocities[atom][0] * system.atoms.velocities[atom][2];
    least = std::min(least, result.final_state.forces[atom][1]);
    squares += std::pow(system.unwrapped(atom).z - centre - starts[atom][2], 2);
  }
  const Thermo& thermo = result.last_thermo;
  const auto near = [](double value) { return testing::DoubleNear(value, 1e-9 * std::abs(value)); };
  EXPECT_THAT(thermo.statistics,
              testing::ElementsAre(near(thermo.potential_energy()), near(thermo.kinetic_energy),
                                   near(motion), near(least), -HUGE_VAL, near(squares)));
  options.statistics = {{Statistic::sum, Statistic::position, 0, "absent"}};
  EXPECT_THAT(message_of<UsageError>([&] { run(ranks, system, 0, options); }),
              HasSubstr("no group absent"));
}

TEST_P(SimulationOnRanks, ALostAtomOrANanNamesTheStepAndTheAtom) {
  System fast = cube(9);
  fast.step = 40;
  fast.atoms.velocities[12][1] = 1e7;
  EXPECT_THAT(message_of<WrongAnswer>([&] { run(ranks, fast, 50); }),
              HasSubstr("at step 40, atom 13 is lost"));
  System overlapping = cube(9);
  overlapping.neighbor = {0.3, 20, 0, false};
  overlapping.atoms.positions[30] = overlapping.atoms.positions[8];
  EXPECT_THAT(message_of<WrongAnswer>([&] { run(ranks, overlapping, 50); }),
              HasSubstr("at step 0, atom 9 is lost"));
}

TEST_P(SimulationOnRanks, TheCheckCatchesAWrongForce) {
  for (System system : of_every_style()) {
    RunResult result = run(ranks, system, 0);
    result.final_state.forces[0][2] += 1e-4;
    EXPECT_THAT(message_of<WrongAnswer>([&] { verify_forces(system, result.final_state, 1); }),
                HasSubstr("force of atom 1"));
  }
}

INSTANTIATE_TEST_SUITE_P(Each, SimulationOnRanks, both_kernels(), kernels_name);

TEST(Snapshots, TakeNoMemoryThatStays) {
  Runtime runtime;
  System system = cube(4);
  std::vector<double> bytes_in_use;
  bytes_in_use.reserve(600);
  RunOptions options;
  options.wants_snapshot = [](Index /*step*/) { return true; };
  options.on_snapshot = [&](const PerAtom& /*atoms*/) {
    bytes_in_use.push_back(static_cast<double>(mallinfo2().uordblks));
  };
  run(ProcessGrid(runtime, MPI_COMM_SELF), system, 500, options);
  EXPECT_LT(bytes_in_use.at(500) - bytes_in_use.at(100), 400 * 500);
}

TEST(Misuse, OfASystemNamesWhatItLacks) {
  Runtime runtime;
  const ProcessGrid ranks(runtime);
  const auto error_without = [&](void (*spoil)(System&)) {
    System system = cube(7, 2);
    spoil(system);
    return message_of<UsageError>([&] { run(ranks, system, 1); });
  };
  EXPECT_THAT(error_without([](System& s) { s.masses[1] = 0; }), HasSubstr("a mass for type 1"));
  EXPECT_THAT(error_without([](System& s) { s.pair.given[1][1].reset(); }),
              HasSubstr("coefficients for type 1"));
  EXPECT_THAT(error_without([](System& s) { s.atoms.types[0] = 2; }), HasSubstr("set_types"));
  EXPECT_THAT(error_without([](System& s) { s.atoms.velocities.clear(); }), HasSubstr("append"));
  EXPECT_THAT(error_without([](System& s) { s.box = {}; }), HasSubstr("a box"));
  EXPECT_THAT(error_without([](System& s) { s.pair.style = static_cast<PairStyle>(99); }),
              HasSubstr("defines pair style 99"));
}

}  // namespace
}  // namespace runnel::test
