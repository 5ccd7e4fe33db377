// What NAMD's decks need of the engine.
#include <numeric>

#include "runnel/core/job/mpi_session.hpp"
#include "tests/md/molecules.hpp"

namespace runnel::test {
namespace {

using namespace md;

MeshSettings smooth_mesh(int order, Int3 points, double splitting = 0.45) {
  return {1e-3, order, points, splitting, {}, MeshMethod::smooth_pme};
}

/// With cross terms, CHARMM's impropers, the force switch and smooth PME.
System charmm36(Int3 sites = {2, 3, 3}) {
  System system = molecules(sites);
  system.pair.style = PairStyle::lj_charmm_fswitch_coul_long;
  system.mesh = smooth_mesh(4, {7 * sites.x, 5 * sites.y, 5 * sites.z});
  Terms& impropers = system.topology[TermKind::improper];
  impropers.style = BondedStyle::charmm;
  impropers.coefficients = {{2, 0, -170}, {1, 2, 30}};
  for (std::size_t i = 0; i < impropers.list.size(); i += 2) impropers.list[i].type = 1;
  Terms& terms = system.topology[TermKind::cross_term];
  terms.style = BondedStyle::charmm;
  Random random(11);
  for (const int side : {3, 8}) {
    terms.coefficients.emplace_back(side * side);
    for (double& energy : terms.coefficients.back()) energy = random.real(-1, 1);
  }
  for (int first = 0; first < system.atoms.size(); first += 10) {
    terms.list.push_back({0, {first + 4, first, first + 1, first + 2, first + 3}});
    terms.list.push_back({1, {first, first + 1, first + 2, first + 3, first + 9}});
  }
  return system;
}

Integrator piston(double temperature, double pressure, double period) {
  Barostat barostat;
  barostat.axes.fill(PressureTarget{pressure, pressure, period});
  barostat.coupled.fill(true);
  barostat.reference_temperature = temperature;
  barostat.bath = PistonBath{period / 2, 9};
  return {{}, std::nullopt, barostat};
}

double largest_difference(const std::vector<Point>& one, const std::vector<Point>& other) {
  double largest = 0;
  for (std::size_t i = 0; i < one.size(); ++i)
    largest = std::max(largest, (to_vec3(one[i]) - to_vec3(other[i])).length());
  return largest;
}

class CharmmOnRanks : public testing::TestWithParam<Kernels> {
 protected:
  RunResult run_and_verify(System& system, Index steps) {
    RunResult result = run(ranks, system, steps);
    EXPECT_EQ(verify_forces(system, result.final_state, 13), 13);
    return result;
  }

  Runtime runtime{shuffled(4 + world_rank(), GetParam())};
  ProcessGrid ranks{runtime, 1, world_size()};
};

TEST_P(CharmmOnRanks, SmoothPmeOfAnyOrderApproachesTheEwaldSum) {
  for (int order = lowest_smooth_order; order <= highest_smooth_order; ++order) {
    System system = charmm36();
    system.mesh = smooth_mesh(order, {14, 16 + order % 2, 16});
    run_and_verify(system, 0);
  }
}

TEST_P(CharmmOnRanks, ForcesAndVirialsAreTheEnergysDerivativesOnACoarseMesh) {
  System system = charmm36();
  system.atoms.charges[5] -=
      std::accumulate(system.atoms.charges.begin(), system.atoms.charges.end(), 0.0);
  system.mesh = smooth_mesh(4, {6, 7, 8});
  system.atoms.velocities.assign(system.atoms.size(), {});
  const auto slope = [&](const auto& change) {
    constexpr double nudge = 1e-6;
    const auto energy = [&](double by) {
      System changed = system;
      change(changed, by);
      return run(ranks, changed, 0).last_thermo.potential_energy();
    };
    return (energy(nudge) - energy(-nudge)) / (2 * nudge);
  };
  const RunResult at_rest = run(ranks, system, 0);
  for (int axis = 0; axis < 3; ++axis) {
    const auto move = [&](System& moved, double by) { moved.atoms.positions[axis][axis] += by; };
    EXPECT_NEAR(at_rest.final_state.forces[axis][axis], -slope(move), 5e-4);
  }
  const auto stretch = [](System& stretched, double by) {
    for (Point& position : stretched.atoms.positions) position[0] *= 1 + by;
    stretched.box.high[0] *= 1 + by;
  };
  EXPECT_NEAR(
      at_rest.last_thermo.pressure_tensor[0] * system.box.volume() / system.units.to_pressure,
      -slope(stretch), 0.02);
}

TEST_P(CharmmOnRanks, MixedPrecisionLosesNoDigitsFarFromTheOrigin) {
  System short_lists = molecules({2, 3, 3});
  short_lists.topology = {};
  short_lists.mesh.reset();
  short_lists.pair.style = PairStyle::lj_cut_coul_dsf;
  short_lists.pair.damping = 0.3;
  for (int type = 0; type < 3; ++type)
    short_lists.pair.given[type][type] = LennardJones{0.1, 0.9, 3, 6};
  for (System exact : {charmm36(), molecules({2, 3, 3}), short_lists}) {
    SCOPED_TRACE(exact.pair.style_name());
    for (Point* point : {&exact.box.low, &exact.box.high}) (*point)[1] -= 1e4;
    for (Point& position : exact.atoms.positions) position[1] -= 1e4;
    System mixed = exact;
    mixed.precision = ForcePrecision::mixed;
    System again = mixed;
    const double error = largest_difference(run_and_verify(mixed, 2).final_state.forces,
                                            run(ranks, exact, 2).final_state.forces);
    EXPECT_GT(error, 1e-8);
    EXPECT_LT(error, 1e-4);
    run(ranks, again, 2);
    EXPECT_EQ(again.atoms.velocities, mixed.atoms.velocities);
  }
}

TEST_P(CharmmOnRanks, QuadsLeaveOutTheSamePairsAsSingleAtoms) {
  System by_quads = charmm36();
  System by_atoms = by_quads;
  RunOptions options;
  options.lists_as_a_gpu = true;
  Runtime portable(shuffled(1, Kernels::portable));
  const RunResult expected = run(ProcessGrid(portable, MPI_COMM_SELF), by_atoms, 3);
  const RunResult result = run(ranks, by_quads, 3, options);
  EXPECT_LT(largest_difference(result.final_state.forces, expected.final_state.forces), 1e-9);
  EXPECT_NEAR(result.last_thermo.pressure(), expected.last_thermo.pressure(), 1e-6);
}

TEST_P(CharmmOnRanks, SlowForcesActAsImpulses) {
  System system = charmm36();
  system.topology = {};
  for (int type = 0; type < 3; ++type) system.pair.given[type][type] = LennardJones{0.1, 0.9, 6, 6};
  system.step = 3;
  System by_hand = system;
  const auto kick = [&] {
    const PerAtom found = run(ranks, by_hand, 0).final_state;
    for (Index atom = 0; atom < by_hand.atoms.size(); ++atom) {
      const double mass = by_hand.masses[by_hand.atoms.types[atom]] * by_hand.units.mv2_to_energy;
      for (int axis = 0; axis < 3; ++axis) {
        const double mesh = found.mesh_forces[atom][axis];
        const double force = (by_hand.step % 2 == 0 ? 2 : 0) * (found.forces[atom][axis] - mesh) +
                             (by_hand.step % 4 == 0 ? 4 : 0) * mesh;
        by_hand.atoms.velocities[atom][axis] += force / mass * by_hand.timestep / 2;
      }
    }
  };
  while (by_hand.step < 6) {
    kick();
    for (Index atom = 0; atom < by_hand.atoms.size(); ++atom) {
      for (int axis = 0; axis < 3; ++axis)
        by_hand.atoms.positions[atom][axis] +=
            by_hand.atoms.velocities[atom][axis] * by_hand.timestep;
    }
    ++by_hand.step;
    kick();
  }

  system.intervals = {2, 4};
  const MeshTraffic traffic = run(ranks, system, 3).timings.mesh;
  EXPECT_LT(largest_difference(system.atoms.velocities, by_hand.atoms.velocities), 1e-12);
  // The last step's mesh is for its energy.
  EXPECT_EQ(traffic.evaluations, ranks.ranks() > 1 ? 2 : 0);
}

TEST_P(CharmmOnRanks, ThePressureOfRigidBondsIgnoresImpulses) {
  System plain = charmm36();
  constrain(plain);
  System with_impulses = plain;
  with_impulses.intervals = {2, 4};
  EXPECT_NEAR(run(ranks, with_impulses, 0).last_thermo.pressure(),
              run(ranks, plain, 0).last_thermo.pressure(), 1e-6);
}

RunResult minimize(const ProcessGrid& ranks, System& system, Index steps, RunOptions options = {}) {
  options.minimization.emplace();
  return run(ranks, system, steps, options);
}

TEST_P(CharmmOnRanks, MinimizesAsOnOneRankAndLeavesTheVelocities) {
  System divided = charmm36({2, 2, 6});
  divided.neighbor.skin = 0.05;
  System alone = divided;
  const std::vector<Point> velocities = divided.atoms.velocities;
  const Thermo before = run(ranks, divided, 0).last_thermo;
  const RunResult result = minimize(ranks, divided, 12);
  EXPECT_EQ(verify_forces(divided, result.final_state, 13), 13);
  EXPECT_GT(result.neighbor_builds, 0);
  EXPECT_LT(result.last_thermo.potential_energy(), before.potential_energy() - 100);
  EXPECT_NEAR(result.last_thermo.kinetic_energy, before.kinetic_energy, 1e-9);
  EXPECT_EQ(divided.atoms.velocities, velocities);
  EXPECT_EQ(divided.step, 12);
  EXPECT_NEAR(
      minimize(ProcessGrid(runtime, MPI_COMM_SELF), alone, 12).last_thermo.potential_energy(),
      run(ranks, divided, 0).last_thermo.potential_energy(), 1e-6);
}

INSTANTIATE_TEST_SUITE_P(Each, CharmmOnRanks, both_kernels(), kernels_name);

class Charmm : public testing::Test {
 protected:
  static System unit_atoms(double edge, LennardJones pair) {
    System system;
    system.box.high = {edge, edge, edge};
    system.set_types(1);
    system.masses = {1};
    system.pair.style = PairStyle::lj_cut;
    system.pair.given[0][0] = pair;
    return system;
  }

  Runtime runtime;
  ProcessGrid alone{runtime, MPI_COMM_SELF};
};

TEST_F(Charmm, OutputAndReplayDoNotChangeARunWithImpulses) {
  System replayed = charmm36({2, 2, 2});
  constrain(replayed);
  replayed.timestep = 0.05;
  replayed.intervals = {2, 4};
  replayed.precision = ForcePrecision::mixed;
  replayed.integrators = {piston(300, 1, 200)};
  System watched = replayed;
  watched.thermo_interval = 1;
  run(alone, replayed, 150);
  run(alone, watched, 150);
  EXPECT_LT(largest_difference(replayed.atoms.velocities, watched.atoms.velocities), 1e-6);
  EXPECT_NEAR(replayed.box.volume(), watched.box.volume(), 1e-3);
}

TEST_F(Charmm, ALangevinPistonGivesAnIdealGasItsVolumes) {
  for (const int interval : {1, 2}) {
    System gas = unit_atoms(6, {0, 1, 0.5});
    gas.neighbor.skin = 1.5;
    for (const Point& site : Lattice::named("sc", 2, false)->sites(gas.box, gas.box))
      gas.atoms.append(gas.atoms.next_id(), site, 0);
    gas.timestep = 0.04;
    gas.intervals.mesh = interval;
    gas.baths = {{{}, 2, 2, 0.5, 3}};
    gas.integrators = {piston(2, 0.25, 0.5)};
    gas.thermo_interval = 20;
    std::array<double, 3> moments{};
    RunOptions options;
    options.on_thermo = [&](const Thermo&) {
      for (int power = 0; power < 3; ++power)
        moments[power] += std::pow(gas.box.volume() / 8, power);
    };
    run(alone, gas, 8000, options);
    // In units of kT / P, the volume has a gamma distribution. Its mean and variance are N + 1.
    const double mean = moments[1] / moments[0];
    EXPECT_NEAR(mean, 28, 1.5);
    EXPECT_NEAR(moments[2] / moments[0] - mean * mean, 28, 8);
  }
}

TEST_F(Charmm, MinimizesThirteenAtomsToTheirIcosahedron) {
  System cluster = unit_atoms(12, {1, 1, 5});
  Random random(2);
  const auto add = [&](Vec3 at) {
    cluster.atoms.append(cluster.atoms.next_id(), along_axes<Point>([&](int axis) {
                           return 6 + 0.6 * at[axis] + random.real(-0.1, 0.1);
                         }),
                         0);
  };
  add({});
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-1.618, 1.618}) {
      for (const Vec3 corner : {Vec3{0, a, b}, Vec3{a, b, 0}, Vec3{b, 0, a}}) add(corner);
    }
  }
  // The known global minimum, by Hoare and Pal.
  EXPECT_NEAR(minimize(alone, cluster, 80).last_thermo.potential_energy(), -44.326801, 1e-6);
  EXPECT_NEAR(minimize(alone, cluster, 200).last_thermo.potential_energy(), -44.326801, 1e-6);
}

TEST_F(Charmm, RefusesWhatItCannotRun) {
  System system = charmm36();
  const auto error = [&](const auto& advance) {
    return message_of<UsageError>([&] { advance(alone, system, 1, RunOptions()); });
  };
  system.precision = ForcePrecision::mixed;
  EXPECT_THAT(error(minimize), HasSubstr("needs double precision"));
  system.intervals = {2, 3};
  EXPECT_THAT(error(run), HasSubstr("a multiple of it for the mesh"));
  system.mesh->points.reset();
  EXPECT_THAT(error(run), HasSubstr("the points and the splitting"));
}

}  // namespace
}  // namespace runnel::test
