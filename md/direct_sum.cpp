#include "md/direct_sum.hpp"

#include <fmt/core.h>

#include <cmath>

namespace runnel::md {
namespace {

constexpr double tolerance = 1e-9;

struct Sum {
  Point force{};
  double energy = 0;
  double force_error = 0;  ///< What rounding may explain.
  double energy_error = 0;
};

void add_pair(Sum& sum, const LennardJones& pair, bool shift, const Point& apart) {
  const double distance = std::hypot(apart[0], apart[1], apart[2]);
  if (distance > pair.cutoff * (1 + tolerance)) return;
  const double attraction = std::pow(pair.sigma / distance, 6);
  const double force = 24 * pair.epsilon * attraction * (2 * attraction - 1) / distance;
  for (int axis = 0; axis < 3; ++axis) sum.force[axis] += force * apart[axis] / distance;
  sum.energy += (pair.energy_at(distance) - (shift ? pair.energy_at(pair.cutoff) : 0)) / 2;

  // A pair at the very cutoff may have been rounded in or out.
  const double doubt = distance > pair.cutoff * (1 - tolerance) ? 1 : tolerance;
  const double scale = 4 * std::abs(pair.epsilon) * attraction * (2 * attraction + 1);
  sum.force_error += doubt * 6 * scale / distance;
  sum.energy_error += doubt * scale;
}

Sum direct_sum(const System& system, Index atom) {
  const Atoms& atoms = system.atoms;
  const double reach = system.pair.longest_cutoff() * (1 + tolerance);
  Sum sum;
  for (Index other = 0; other < atoms.size(); ++other) {
    Point apart{};
    std::array<Range, 3> images{};
    bool in_reach = true;
    for (int axis = 0; axis < 3 && in_reach; ++axis) {
      const double length = system.box.length(axis);
      apart[axis] = atoms.positions[atom][axis] - atoms.positions[other][axis];
      images[axis] = {static_cast<Index>(std::ceil((apart[axis] - reach) / length)),
                      static_cast<Index>(std::floor((apart[axis] + reach) / length)) + 1};
      in_reach = !images[axis].empty();
    }
    if (!in_reach) continue;
    const LennardJones pair = system.pair.between(atoms.types[atom], atoms.types[other]);
    const auto along = [&](int axis, Index image) {
      return apart[axis] - static_cast<double>(image) * system.box.length(axis);
    };
    for (Index x = images[0].begin; x < images[0].end; ++x) {
      for (Index y = images[1].begin; y < images[1].end; ++y) {
        for (Index z = images[2].begin; z < images[2].end; ++z) {
          if (other == atom && x == 0 && y == 0 && z == 0) continue;
          add_pair(sum, pair, system.pair.shift, {along(0, x), along(1, y), along(2, z)});
        }
      }
    }
  }
  return sum;
}

}  // namespace

Index verify_forces(const System& system, const PerAtom& computed, Index samples) {
  samples = smaller(samples, system.atoms.size());
  for (Index sample = 0; sample < samples; ++sample) {
    const Index atom = sample * system.atoms.size() / samples;
    const Sum expected = direct_sum(system, atom);
    const auto require = [&](const char* what, double value, double reference, double error) {
      if (std::abs(value - reference) <= error) return;
      throw WrongAnswer(
          fmt::format("at step {}, the {} of atom {} is {:.12g}, but a direct sum gives {:.12g}",
                      system.step, what, atom + 1, value, reference));
    };
    require("energy", computed.energies[atom], expected.energy, expected.energy_error);
    for (int axis = 0; axis < 3; ++axis) {
      require("force", computed.forces[atom][axis], expected.force[axis], expected.force_error);
    }
  }
  return samples;
}

}  // namespace runnel::md
