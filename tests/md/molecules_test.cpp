#include "tests/md/molecules.hpp"

#include <numeric>

#include "runnel/backends/streams.hpp"
#include "runnel/core/job/mpi_session.hpp"

namespace runnel::test {
namespace {

using namespace md;

constexpr Int3 few{2, 3, 3};

/// The same molecules under other styles, whose special pairs have weights.
System restyled(PairStyle style, BondedStyle dihedrals) {
  System system = molecules(few);
  system.pair.style = style;
  system.pair.damping = 0.3;
  system.pair.inner_coulomb_cutoff = 5;
  system.dielectric = 1.5;
  if (style != PairStyle::lj_cut_coul_long) system.mesh.reset();
  md::Topology& topology = system.topology;
  topology.special = {{{0, 0}, {0.1, 0}, {0.5, 0.8}}};
  topology[TermKind::bond].style = BondedStyle::fene;
  topology[TermKind::bond].coefficients = {{10, 2.2, 1, 1.5}, {20, 1.5, 1, 1.05}};
  topology[TermKind::angle].style = BondedStyle::harmonic;
  topology[TermKind::angle].coefficients = {{50, 111}, {40, 112}};
  topology[TermKind::dihedral].style = dihedrals;
  topology[TermKind::dihedral].coefficients = {{1, -0.4, 0.3, 0.2}, {0, 0, 0.5, 0}};
  if (dihedrals == BondedStyle::harmonic)
    topology[TermKind::dihedral].coefficients = {{0.7, -1, 2}, {0.3, 1, 3}};
  return system;
}

Barostat barostat_at(double pressure, double period) {
  Barostat barostat;
  barostat.axes.fill(PressureTarget{pressure, pressure, period});
  return barostat;
}

class MoleculesOnRanks : public testing::TestWithParam<Kernels> {
 protected:
  RunResult run_and_verify(System& system, Index steps) {
    RunResult result = run(ranks, system, steps);
    EXPECT_EQ(verify_forces(system, result.final_state, 23), 23);
    return result;
  }

  std::string error_of(System system, Index steps = 10) {
    return message_of<WrongAnswer>([&] { run(ranks, system, steps); });
  }

  static void expect_same_positions(const System& one, const System& other, double tolerance) {
    for (Index atom = 0; atom < one.atoms.size(); ++atom) {
      const Vec3 apart =
          one.box.nearest_image(one.atoms.positions[atom], other.atoms.positions[atom]);
      ASSERT_LE(apart.length(), tolerance) << atom;
    }
  }

  Runtime runtime{shuffled(9 + world_rank(), GetParam())};
  ProcessGrid ranks{runtime, 1, world_size()};
};

TEST_P(MoleculesOnRanks, ForcesEqualDirectSums) {
  for (System system : {restyled(PairStyle::lj_cut, BondedStyle::opls),
                        restyled(PairStyle::lj_cut_coul_cut, BondedStyle::harmonic),
                        restyled(PairStyle::lj_cut_coul_dsf, BondedStyle::opls),
                        restyled(PairStyle::lj_cut_coul_long, BondedStyle::opls),
                        restyled(PairStyle::lj_charmm_coul_charmm, BondedStyle::harmonic),
                        molecules({2, 2, 2}), molecules({2, 2, 9})}) {
    SCOPED_TRACE(system.pair.style_name());
    run_and_verify(system, 2);
  }
}

TEST_P(MoleculesOnRanks, SpecialPartnersMayBeFarApartInTheOrderOfIds) {
  for (const bool as_a_gpu : {false, true}) {
    System system = molecules(few);
    system.topology[TermKind::bond].list.push_back({0, {1, 121}});
    RunOptions options;
    options.lists_as_a_gpu = as_a_gpu;
    const RunResult result = run(ranks, system, 0, options);
    EXPECT_EQ(verify_forces(system, result.final_state, 180), 180);
  }
}

TEST_P(MoleculesOnRanks, AMeshOfAnyOrderApproachesTheEwaldSum) {
  for (int order = lowest_mesh_order; order <= highest_mesh_order; ++order) {
    System system = molecules(few);
    system.mesh = MeshSettings{1e-3, order, Int3{order % 2 == 0 ? 16 : 15, 18, 15}, 0.45};
    run_and_verify(system, 0);
  }
}

TEST_P(MoleculesOnRanks, ForcesAndVirialsAreTheEnergysDerivatives) {
  System fine = molecules(few, 8);
  // As in LAMMPS, the pressure leaves out the background that makes a charged box neutral.
  fine.atoms.charges[5] -=
      std::accumulate(fine.atoms.charges.begin(), fine.atoms.charges.end(), 0.0);
  fine.mesh = MeshSettings{1e-6, 7, Int3{18, 20, 18}, 0.3};
  for (System system : {fine, restyled(PairStyle::lj_cut_coul_cut, BondedStyle::opls)}) {
    constexpr double nudge = 1e-6;
    for (Point& velocity : system.atoms.velocities) velocity = {};
    const auto slope = [&](const auto& change) {
      const auto energy = [&](double by) {
        System changed = system;
        change(changed, by);
        return run(ranks, changed, 0).last_thermo.potential_energy();
      };
      return (energy(nudge) - energy(-nudge)) / (2 * nudge);
    };
    const RunResult at_rest = run(ranks, system, 0);
    const int axis = system.mesh ? 0 : 2;
    for (const int atom : {1, 24}) {
      const auto move = [&](System& moved, double by) { moved.atoms.positions[atom][axis] += by; };
      EXPECT_NEAR(at_rest.final_state.forces[atom][axis], -slope(move), 2e-3);
    }
    const auto stretch = [&](System& stretched, double by) {
      for (Point& position : stretched.atoms.positions) position[axis] *= 1 + by;
      stretched.box.low[axis] *= 1 + by;
      stretched.box.high[axis] *= 1 + by;
    };
    const double virial =
        at_rest.last_thermo.pressure_tensor[axis] * system.box.volume() / system.units.to_pressure;
    EXPECT_NEAR(virial, -slope(stretch), 1e-4 * std::abs(virial) + 0.02);
  }
}

TEST_P(MoleculesOnRanks, MovesAsOnOneRankAndRepeatsToTheBit) {
  System divided = molecules({2, 2, 10});
  constrain(divided);
  divided.timestep = 1.5;
  divided.integrators = {{{}, NoseHoover{300, 400, 50}, barostat_at(500, 100)}};
  divided.baths = {{{}, 300, 300, 100, 3}};
  divided.momentum_removals = {{{}, 7, {true, true, false}, true, true}};
  System alone = divided;
  System again = divided;

  EXPECT_GT(run_and_verify(divided, 16).neighbor_builds, 0);
  run(ProcessGrid(runtime, MPI_COMM_SELF), alone, 16);
  run(ranks, again, 16);
  expect_same_positions(divided, alone, 1e-8);
  EXPECT_EQ(divided.atoms.positions, again.atoms.positions);
  EXPECT_EQ(divided.box.high, again.box.high);
}

TEST_P(MoleculesOnRanks, CellsFollowABoxThatShrinks) {
  System system = molecules({2, 3, 7});
  system.integrators = {{{}, NoseHoover{300, 300, 20}, barostat_at(20000, 60)}};
  const double length = system.box.length(2);
  run_and_verify(system, 16);
  EXPECT_LT(system.box.length(2), 0.99 * length);  // It had exactly five cells.
}

TEST_P(MoleculesOnRanks, AtomsOutsideEveryIntegratorStayWhereTheyAre) {
  System system = restyled(PairStyle::lj_cut, BondedStyle::opls);
  system.integrators = {{Group{std::vector<bool>(50, true)}}};
  const Atoms before = system.atoms;
  run_and_verify(system, 5);
  EXPECT_NE(system.atoms.positions[49], before.positions[49]);
  EXPECT_EQ(system.atoms.positions[50], before.positions[50]);
  EXPECT_EQ(system.atoms.velocities[50], before.velocities[50]);
}

TEST_P(MoleculesOnRanks, FaultsNameTheStepAndTheAtoms) {
  System torn = restyled(PairStyle::lj_cut, BondedStyle::opls);
  torn.step = 30;
  torn.atoms.positions[17][1] += 3;
  EXPECT_THAT(error_of(torn), HasSubstr("at step 30, the FENE bond of atoms 25 and 37 has broken"));

  System whirled = molecules(few);
  constrain(whirled);
  whirled.atoms.velocities[7] = {4, 0, 0};
  EXPECT_THAT(error_of(whirled), HasSubstr("at step 0, SHAKE cannot hold atoms 5 and 17"));

  if (ranks.ranks() == 1) return;
  System flung = molecules({2, 2, 40});
  flung.topology[TermKind::bond].coefficients[1][0] = 0;
  flung.topology[TermKind::angle].style = flung.topology[TermKind::dihedral].style =
      flung.topology[TermKind::improper].style = BondedStyle::none;
  flung.atoms.velocities[7] = {0, 0, 120};
  EXPECT_THAT(error_of(flung),
              HasSubstr("at step 1, a partner is missing from the bond of atoms 5 and 17"));
}

TEST_P(MoleculesOnRanks, TheCheckCatchesAWrongMeshAndABrokenConstraint) {
  System system = molecules(few);
  constrain(system);
  system.mesh->accuracy = 1e-4;
  const PerAtom right = run(ranks, system, 0).final_state;
  const auto error = [&](const PerAtom& computed) {
    return message_of<WrongAnswer>([&] { verify_forces(system, computed, 1); });
  };
  PerAtom wrong = right;
  wrong.forces[0][1] += 2;
  EXPECT_THAT(error(wrong), HasSubstr("the force of atom 3"));
  wrong.mesh_forces[0][1] += 2;
  EXPECT_THAT(error(wrong), HasSubstr("the mesh force of atom 3"));
  system.constraints.clusters.back().lengths[0] *= 1.01;
  EXPECT_THAT(error(right), HasSubstr("SHAKE has left atoms"));
}

INSTANTIATE_TEST_SUITE_P(Each, MoleculesOnRanks, both_kernels(), kernels_name);

TEST(OneRank, SeldomWaitsAndStillBuildsEachListOnTime) {
  Runtime runtime;
  const ProcessGrid alone(runtime, MPI_COMM_SELF);
  for (const int extended : {0, 1, 2}) {
    System ahead = restyled(PairStyle::lj_cut_coul_cut, BondedStyle::opls);
    ahead.integrators.emplace_back();
    if (extended > 0) ahead.integrators[0].thermostat = NoseHoover{300, 300, 50};
    if (extended > 1) ahead.integrators[0].barostat = barostat_at(1, 500);
    System watched = ahead;
    watched.thermo_interval = 1;

    constexpr Index steps = 150;
    const RunResult result = run(alone, ahead, steps);
    EXPECT_EQ(result.neighbor_builds, run(alone, watched, steps).neighbor_builds);
    EXPECT_GT(result.neighbor_builds, 3);
    EXPECT_LT(result.costs.host_waits, steps / 2);
    for (Index atom = 0; atom < ahead.atoms.size(); ++atom) {
      ASSERT_THAT(ahead.atoms.positions[atom],
                  testing::Pointwise(testing::DoubleNear(1e-8), watched.atoms.positions[atom]));
    }
  }
}

TEST(OneRank, ReplaysStepsThatItDoesNotWatch) {
  System replayed = molecules({2, 2, 2});
  constrain(replayed);
  replayed.timestep = 0.05;
  replayed.integrators = {{{}, NoseHoover{300, 400, 50}, barostat_at(1, 500)}};
  replayed.baths = {{{}, 300, 200, 100, 3}};
  System watched = replayed;
  watched.thermo_interval = 1;

  Runtime runtime;
  const ProcessGrid alone(runtime, MPI_COMM_SELF);
  constexpr Index steps = 300;
  const Index launches = run(alone, replayed, steps).costs.launches;
  const Index launches_if_watched = run(alone, watched, steps).costs.launches;
  if (backend::make_streams(StreamOrder::eager, 0)->has_graphs()) {
    EXPECT_LT(launches, launches_if_watched / 4);
  }
  for (Index atom = 0; atom < watched.atoms.size(); ++atom) {
    ASSERT_THAT(replayed.atoms.velocities[atom],
                testing::Pointwise(testing::DoubleNear(1e-9), watched.atoms.velocities[atom]));
  }
}

TEST(Molecules, InLineFeelNoForceFromRounding) {
  System system = molecules({2, 2, 2});
  for (Terms& terms : system.topology.terms) {
    if (!terms.list.empty()) terms.list.erase(terms.list.begin() + 1, terms.list.end());
  }
  system.topology[TermKind::improper].list = system.topology[TermKind::dihedral].list;
  system.topology[TermKind::bond].style = BondedStyle::none;
  system.topology[TermKind::angle].coefficients[0][2] = 0;
  system.topology[TermKind::dihedral].coefficients = {{1, 3, 0, 0}, {1, 3, 0, 0}};
  for (int atom = 0; atom < 4; ++atom)
    system.atoms.positions[atom] = {1 + 0.7 * atom, 0.1 + 0.9 * atom, 3.3 + 0.3 * atom};
  System without = system;
  for (Terms& terms : without.topology.terms) terms.style = BondedStyle::none;

  Runtime runtime;
  const ProcessGrid alone(runtime, MPI_COMM_SELF);
  const Point force = run(alone, system, 0).final_state.forces[0];
  EXPECT_THAT(force, testing::Pointwise(testing::DoubleNear(1e-6),
                                        run(alone, without, 0).final_state.forces[0]));
}

TEST(Molecules, ThatSpanHalfTheBoxAreRefused) {
  System system = molecules({1, 2, 2});
  Runtime runtime;
  EXPECT_THAT(message_of<InputError>([&] { run(ProcessGrid(runtime, MPI_COMM_SELF), system, 0); }),
              HasSubstr("half the box along x; replicate the box"));
}

TEST(Mesh, PassesItsCheckInALongBox) {
  System ions = molecules({1, 1, 1});
  ions.topology = {};
  ions.atoms = {};
  ions.box = {{}, {8, 8, 300}};
  ions.mesh->accuracy = 1e-4;
  Random random(3);
  for (const Point& site : Lattice::named("sc", 4, false)->sites(ions.box, ions.box))
    ions.atoms.append(ions.atoms.next_id(), site, 0, random.chance(0.5) ? 1 : -1);
  Runtime runtime;
  const RunResult result = run(ProcessGrid(runtime, MPI_COMM_SELF), ions, 0);
  EXPECT_EQ(verify_forces(ions, result.final_state, 32), 32);
}

TEST(Langevin, BringsAnIdealGasToItsTemperature) {
  System gas;
  gas.box.high = {24, 24, 24};
  gas.set_types(2);
  gas.masses = {1, 5};
  gas.pair.style = PairStyle::lj_cut;
  gas.pair.given[0][0] = gas.pair.given[1][1] = LennardJones{0, 1, 1};
  for (const Point& site : Lattice::named("sc", 2, false)->sites(gas.box, gas.box))
    gas.atoms.append(gas.atoms.next_id(), site, gas.atoms.size() % 2);
  gas.baths = {{{}, 2.5, 2.5, 0.1, 77}};
  Runtime runtime;
  run(ProcessGrid(runtime, MPI_COMM_SELF), gas, 100);

  // Each component of sqrt(m) v is Gaussian, with a variance of kT.
  std::array<double, 5> moments{};
  for (Index atom = 0; atom < gas.atoms.size(); ++atom) {
    for (const double v : gas.atoms.velocities[atom]) {
      for (int power = 0; power < 5; ++power)
        moments[power] += std::pow(v * std::sqrt(gas.masses[gas.atoms.types[atom]] / 2.5), power);
    }
  }
  EXPECT_NEAR(moments[1] / moments[0], 0, 0.05);
  EXPECT_NEAR(moments[2] / moments[0], 1, 0.07);
  EXPECT_NEAR(moments[4] / moments[0], 3, 0.45);
}

}  // namespace
}  // namespace runnel::test
