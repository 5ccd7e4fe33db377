// A direct sum shares no arithmetic with the kernels but the potentials' tables, and uses no list
// and no cells, so that a mistake in those cannot hide.
#include "runnel/md/verify/direct_sum.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

#include "runnel/md/forces/pair/registry.hpp"
#include "runnel/md/verify/bonded_sum.hpp"
#include "runnel/md/verify/ewald_sum.hpp"

namespace runnel::md {
using namespace internal;

std::vector<Nearby> internal::atoms_near(const System& system, Index atom, double reach) {
  reach *= 1 + rounding_tolerance;
  const std::vector<Point>& positions = system.atoms.positions;
  const std::map<Index, PairWeights> special = special_partners(system, atom);
  std::vector<Nearby> found;
  for (Index other = 0; other < system.atoms.size(); ++other) {
    const auto apart =
        along_axes<Vec3>([&](int axis) { return positions[other][axis] - positions[atom][axis]; });
    const auto is_far = [&](int axis) {
      return std::abs(apart[axis]) > reach &&
             std::abs(apart[axis]) < system.box.length(axis) - reach;
    };
    if (is_far(2) || is_far(1) || is_far(0)) continue;
    const auto boxes_to = [&](double edge) {
      return along_axes<Int3>([&](int axis) {
        return static_cast<int>(std::floor((edge - apart[axis]) / system.box.length(axis)));
      });
    };
    const Int3 first = boxes_to(-reach) + Int3{1, 1, 1};
    const Int3 copies = boxes_to(reach) - boxes_to(-reach);
    for (int copy = 0; copy < copies.volume(); ++copy) {
      const Int3 shift = first + copies.place_of(copy);
      const auto offset = along_axes<Vec3>(
          [&](int axis) { return apart[axis] + shift[axis] * system.box.length(axis); });
      const double distance = offset.length();
      if (distance <= reach && (other != atom || distance > 0))
        found.push_back({other, offset, distance, weights_of(system, special, other, offset)});
    }
  }
  return found;
}

void DirectSum::add(const Nearby& other, double cutoff, Scaled pair_energy, Scaled repulsion,
                    double accuracy) {
  const double weight = other.weights.van_der_waals;
  if (weight == 0 || other.distance > cutoff * (1 + rounding_tolerance)) return;
  // A pair at the very cutoff may have been rounded in or out.
  const double doubt = other.distance > cutoff * (1 - rounding_tolerance) ? 1 : accuracy;
  energy.value += weight * pair_energy.value / 2;
  energy.scale += doubt * pair_energy.scale;
  for (int axis = 0; axis < 3; ++axis) {
    force[axis].value -= weight * repulsion.value * other.offset[axis] / other.distance;
    force[axis].scale += doubt * repulsion.scale;
  }
}

void DirectSum::add_coulomb(Nearby other, double cutoff, Scaled pair_energy, Scaled repulsion) {
  other.weights.van_der_waals = other.weights.coulomb;
  add(other, cutoff, pair_energy, repulsion);
}

void DirectSum::add_screened(Nearby other, double cutoff, double bare_energy, double pair_energy,
                             double repulsion) {
  constexpr double accuracy_of_lammps_erfc = 3e-7;
  const double left_out = (1 - std::exchange(other.weights, {}).coulomb) * bare_energy;
  const double r = other.distance;
  add(other, cutoff, {pair_energy - left_out, std::abs(bare_energy)},
      {repulsion - left_out / r, std::abs(bare_energy) / r}, accuracy_of_lammps_erfc);
}

Index verify_forces(const System& system, const PerAtom& computed, Index samples) {
  samples = std::min(samples, system.atoms.size());
  const RigidTerms rigid(system);
  std::optional<EwaldSum> ewald;
  if (system.mesh) ewald.emplace(system);
  for (Index sample = 0; sample < samples; ++sample) {
    const Index atom = sample * system.atoms.size() / samples;
    DirectSum sum;
    for_each_style([&](auto id) {
      if (id == system.pair.style) sum = Style<decltype(id)::value>::direct_sum(system, atom);
    });
    add_bonded_terms(sum, system, atom, rigid);
    const auto require = [&](const char* what, double value, const Scaled& expected) {
      if (std::abs(value - expected.value) <= expected.scale) return;
      throw WrongAnswer(
          fmt::format("at step {}, the {} of atom {} is {:.12g}, but a direct sum gives {:.12g}",
                      system.step, what, system.atoms.ids[atom], value, expected.value));
    };
    require("energy", computed.energies[atom], sum.energy);
    const Vec3 exact = ewald ? ewald->mesh_force_on(atom) : Vec3{};
    const double allowed = ewald ? ewald->allowed_error(atom) : 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double of_mesh = ewald ? computed.mesh_forces.at(atom)[axis] : 0;
      if (ewald) require("mesh force", of_mesh, {exact[axis], allowed});
      require("force", computed.forces[atom][axis],
              {sum.force[axis].value + of_mesh,
               sum.force[axis].scale + rounding_tolerance * std::abs(of_mesh)});
    }
  }
  verify_constraints(system);
  return samples;
}

}  // namespace runnel::md
