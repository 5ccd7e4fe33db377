// It shares no arithmetic with the kernels but the potentials' tables, and uses no list and no
// cells.
#include "runnel/md/verify/direct_sum.hpp"

#include <fmt/core.h>

#include <cmath>

namespace runnel::md {
namespace {

constexpr double tolerance = 1e-9;

/// Another atom, or a periodic copy of one, as seen from the atom that is checked.
struct Nearby {
  Index atom;
  Vec3 offset;
};

double length(Vec3 v) { return std::sqrt(v.squared()); }

/// The first is the atom itself.
std::vector<Nearby> atoms_within(const System& system, Index atom, double reach) {
  const std::vector<Point>& positions = system.atoms.positions;
  std::vector<Nearby> found{{atom, {}}};
  for (Index other = 0; other < system.atoms.size(); ++other) {
    const auto apart =
        along_axes<Vec3>([&](int axis) { return positions[other][axis] - positions[atom][axis]; });
    const auto is_far = [&](int axis) {
      return std::abs(apart[axis]) > reach &&
             std::abs(apart[axis]) < system.box.length(axis) - reach;
    };
    if (is_far(2) || is_far(1) || is_far(0)) continue;
    const auto boxes = along_axes<Int3>(
        [&](int axis) { return static_cast<int>(reach / system.box.length(axis)) + 1; });
    const Int3 copies = boxes + boxes + Int3{1, 1, 1};
    for (int copy = 0; copy < copies.volume(); ++copy) {
      const Int3 shift = copies.place_of(copy) - boxes;
      const auto offset = along_axes<Vec3>(
          [&](int axis) { return apart[axis] + shift[axis] * system.box.length(axis); });
      if (length(offset) <= reach && (other != atom || copy != copies.volume() / 2))
        found.push_back({other, offset});
    }
  }
  return found;
}

/// A value, and how far from it a correct one may lie.
struct Expected {
  double value = 0;
  double error = 0;
};

struct Sum {
  std::array<Expected, 3> force;
  Expected energy;

  /// Half of a pair's energy and all of its push, each a difference of parts as large as its scale.
  void add(const Nearby& other, double cutoff, Expected pair_energy, Expected push,
           double accuracy = tolerance) {
    const double distance = length(other.offset);
    if (distance > cutoff * (1 + tolerance)) return;
    // A pair at the very cutoff may have been rounded in or out.
    const double doubt = distance > cutoff * (1 - tolerance) ? 1 : accuracy;
    energy.value += pair_energy.value / 2;
    energy.error += doubt * pair_energy.error;
    for (int axis = 0; axis < 3; ++axis) {
      force[axis].value -= push.value * other.offset[axis] / distance;
      force[axis].error += doubt * push.error;
    }
  }
};

void add_coulomb(Sum& sum, const System& system, Index atom, const Nearby& other, double cutoff) {
  const double r = length(other.offset);
  const double bare =
      system.units.coulomb * system.atoms.charges[atom] * system.atoms.charges[other.atom] / r;
  const double size = std::abs(bare);
  if (system.pair.style == PairStyle::lj_cut_coul_cut)
    return sum.add(other, cutoff, {bare, size}, {bare / r, size / r});

  constexpr double accuracy_of_lammps_erfc = 3e-7;
  const double x = system.pair.damping * r;
  const DsfShifts shifts(system.pair.damping, cutoff);
  sum.add(other, cutoff, {bare * (std::erfc(x) - r * shifts.energy - r * r * shifts.force), size},
          {bare * ((std::erfc(x) + M_2_SQRTPI * x * std::exp(-x * x)) / r + r * shifts.force),
           size / r},
          accuracy_of_lammps_erfc);
}

Sum pairwise_sum(const System& system, Index atom) {
  const PairSettings& settings = system.pair;
  const std::vector<Nearby> nearby =
      atoms_within(system, atom, settings.longest_cutoff() * (1 + tolerance));
  Sum sum;
  for (auto other = nearby.begin() + 1; other != nearby.end(); ++other) {
    const LennardJones pair =
        settings.between(system.atoms.types[atom], system.atoms.types[other->atom]);
    const double r = length(other->offset);
    const double attraction = std::pow(pair.sigma / r, 6);
    const double scale = 4 * std::abs(pair.epsilon) * attraction * (2 * attraction + 1);
    sum.add(*other, pair.cutoff,
            {pair.energy_at(r) - (settings.shift ? pair.energy_at(pair.cutoff) : 0), scale},
            {24 * pair.epsilon * attraction * (2 * attraction - 1) / r, 6 * scale / r});
    if (settings.uses_charges()) add_coulomb(sum, system, atom, *other, pair.coulomb_cutoff);
  }
  if (settings.style == PairStyle::lj_cut_coul_dsf) {
    const double self = system.units.coulomb * std::pow(system.atoms.charges[atom], 2) *
                        DsfShifts(settings.damping, settings.default_coulomb_cutoff).self_energy;
    sum.energy = {sum.energy.value + self, sum.energy.error + tolerance * std::abs(self)};
  }
  return sum;
}

struct Sample {
  double value;
  double slope;
};

Sample look_up(const std::vector<Cubic>& functions, const TableGrid& grid, int function, double x) {
  const auto [interval, t] = grid.locate(x);
  const Cubic& cubic = functions[function * grid.points + interval];
  return {cubic.at(t), cubic.slope_at(t) * grid.per_unit};
}

Sum embedded_atom_sum(const System& system, Index atom) {
  const EamTables& eam = *system.pair.eam;
  const std::vector<Nearby> nearby = atoms_within(system, atom, 2 * eam.cutoff * (1 + tolerance));
  const auto element = [&](const Nearby& one) {
    return eam.element_of_type[system.atoms.types[one.atom]];
  };
  const auto between = [&](const std::vector<Cubic>& functions, const Nearby& source,
                           const Nearby& target) {
    return look_up(functions, eam.distances, element(source) * eam.elements + element(target),
                   length(source.offset - target.offset));
  };
  const auto embedding = [&](const Nearby& host) {
    double density = 0;
    for (const Nearby& other : nearby) {
      if (&other != &host && length(other.offset - host.offset) < eam.cutoff)
        density += between(eam.density, other, host).value;
    }
    const auto [value, slope] = look_up(eam.embedding, eam.densities, element(host), density);
    return Sample{value + slope * std::max(density - eam.largest_density, 0.0), slope};
  };

  // A table's slope is a difference of close values, and a density near the cutoff may count or
  // not.
  constexpr double accuracy = 1e-6;
  const Nearby& self = nearby.front();
  const Sample own = embedding(self);
  Sum sum;
  sum.energy = {own.value, accuracy * std::abs(own.value)};
  for (auto other = nearby.begin() + 1; other != nearby.end(); ++other) {
    const double r = length(other->offset);
    if (r > eam.cutoff * (1 + tolerance)) continue;
    const Sample pair = between(eam.r_times_energy, *other, self);
    Expected push;
    for (const double slope : {own.slope * between(eam.density, *other, self).slope,
                               embedding(*other).slope * between(eam.density, self, *other).slope,
                               pair.slope / r, -pair.value / (r * r)}) {
      push = {push.value - slope, push.error + std::abs(slope)};
    }
    sum.add(*other, eam.cutoff, {pair.value / r, std::abs(pair.value / r)}, push, accuracy);
  }
  return sum;
}

}  // namespace

Index verify_forces(const System& system, const PerAtom& computed, Index samples) {
  samples = std::min(samples, system.atoms.size());
  for (Index sample = 0; sample < samples; ++sample) {
    const Index atom = sample * system.atoms.size() / samples;
    const Sum sum = system.pair.is_embedded_atom() ? embedded_atom_sum(system, atom)
                                                   : pairwise_sum(system, atom);
    const auto require = [&](const char* what, double value, const Expected& expected) {
      if (std::abs(value - expected.value) <= expected.error) return;
      throw WrongAnswer(
          fmt::format("at step {}, the {} of atom {} is {:.12g}, but a direct sum gives {:.12g}",
                      system.step, what, system.atoms.ids[atom], value, expected.value));
    };
    require("energy", computed.energies[atom], sum.energy);
    for (int axis = 0; axis < 3; ++axis)
      require("force", computed.forces[atom][axis], sum.force[axis]);
  }
  return samples;
}

}  // namespace runnel::md
