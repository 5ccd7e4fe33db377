// A seeded liquid of small molecules, with every kind of term.
#pragma once

#include "runnel/md.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {

/// Each molecule is a chain of four heavy atoms, 0 to 3, with three light ones on atom 0, one on
/// atom 1 and two on atom 3. Bonds to light atoms have type 1, and the angle at atom 3 between two
/// of them has type 1. The box's faces cut through molecules. The net charge is not zero.
inline md::System molecules(md::Int3 sites, unsigned seed = 5) {
  using namespace md;
  constexpr Vec3 spacing{7.2, 5.2, 5};
  constexpr Vec3 shape[] = {{0, 0, 0},        {1.2, 0.9, 0.1},   {2.4, 0, 0.4},   {3.6, 0.8, -0.1},
                            {-0.8, 0.6, 0.1}, {-0.1, -0.7, 0.7}, {0, -0.5, -0.9}, {1.2, 1.7, 0.7},
                            {4.5, 0.3, 0.1},  {3.7, 1.8, 0}};
  constexpr double charges[] = {-0.4, -0.1, 0.11, -0.3, 0.1, 0.1, 0.1, 0.1, 0.15, 0.15};
  System system;
  system.units = *Units::named("real");
  system.timestep = 0.5;
  system.neighbor.skin = 1;
  system.box = {{0, -3, 2},
                {sites.x * spacing.x, sites.y * spacing.y - 3, sites.z * spacing.z + 2}};
  system.has_charges = true;
  system.kinds_of_terms = 4;
  system.set_types(3);
  system.masses = {12, 14, 1};

  md::Topology& topology = system.topology;
  Random random(seed);
  for (int molecule = 0; molecule < sites.volume(); ++molecule) {
    const int first = static_cast<int>(system.atoms.size());
    for (int atom = 0; atom < 10; ++atom) {
      const auto position = along_axes<Point>([&](int axis) {
        return system.box.low[axis] + sites.place_of(molecule)[axis] * spacing[axis] +
               shape[atom][axis] + random.real(-0.04, 0.04) - 0.3;
      });
      system.atoms.append(2 * system.atoms.size() + 3, position, atom < 4 ? atom % 2 : 2,
                          charges[atom]);
      system.box.wrap(system.atoms.positions.back(), system.atoms.crossings.back());
      topology.molecules.push_back(molecule + 1);
    }
    const auto add = [&](TermKind kind, std::initializer_list<Term> terms) {
      for (Term term : terms) {
        for (int i = 0; i < atoms_in(kind); ++i) term.atoms[i] += first;
        topology[kind].list.push_back(term);
      }
    };
    add(TermKind::bond, {{0, {0, 1}},
                         {0, {2, 1}},
                         {0, {2, 3}},
                         {1, {0, 4}},
                         {1, {5, 0}},
                         {1, {0, 6}},
                         {1, {1, 7}},
                         {1, {3, 8}},
                         {1, {3, 9}}});
    add(TermKind::angle, {{0, {0, 1, 2}},
                          {0, {1, 2, 3}},
                          {0, {4, 0, 1}},
                          {0, {5, 0, 6}},
                          {0, {5, 0, 1}},
                          {0, {6, 0, 1}},
                          {0, {7, 1, 2}},
                          {0, {2, 3, 8}},
                          {0, {2, 3, 9}},
                          {1, {8, 3, 9}}});
    add(TermKind::dihedral, {{0, {0, 1, 2, 3}}, {1, {4, 0, 1, 2}}, {1, {1, 2, 3, 9}}});
    add(TermKind::improper, {{0, {1, 0, 2, 7}}});
  }

  const auto set = [&](TermKind kind, BondedStyle style, std::vector<std::vector<double>> values) {
    topology[kind].style = style;
    topology[kind].coefficients = std::move(values);
  };
  set(TermKind::bond, BondedStyle::harmonic, {{200, 1.5}, {300, 1.02}});
  set(TermKind::angle, BondedStyle::charmm, {{50, 111, 10, 2.2}, {40, 112, 0, 0}});
  set(TermKind::dihedral, BondedStyle::charmm, {{0.6, 3, 40, 0.5}, {0.2, 2, 180, 1}});
  set(TermKind::improper, BondedStyle::harmonic, {{20, 25}});

  PairSettings& pair = system.pair;
  pair.style = PairStyle::lj_charmm_coul_long;
  pair.mixing = Mixing::arithmetic;
  pair.inner_cutoff = 4.5;
  pair.default_cutoff = pair.default_coulomb_cutoff = 6;
  pair.given[0][0] = pair.coefficients_from({0.08, 3.3, 0.02, 3});
  pair.given[1][1] = pair.coefficients_from({0.15, 3.1});
  pair.given[2][2] = pair.coefficients_from({0.02, 1.8});
  system.mesh = MeshSettings{1e-3};
  create_velocities(system, {300, 17});
  return system;
}

/// Holds the bonds to light atoms, which gives clusters of two and four atoms, and triangles.
inline void constrain(md::System& system, double tolerance = 1e-8) {
  system.constraints = {md::find_clusters(system, {{}, {1}, {}, {}, {1}}), tolerance, 100};
}

}  // namespace runnel::test
