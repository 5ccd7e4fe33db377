// pair_style eam, eam/alloy and eam/fs, which differ only in their files. An atom's energy depends
// on all its neighbours at once, so their kernels are two passes, in ../embedded_atom.cpp.
#pragma once

#include <algorithm>

#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {

struct EmbeddedAtomStyle : StyleDefaults {
  /// There are none, since `pair_coeff` names a potential file.
  static constexpr std::array<const char*, 0> coefficient_names{};

  struct Sample {
    double value;
    double slope;
  };

  static Sample look_up(const std::vector<Cubic>& table, const TableGrid& grid, int function,
                        double x) {
    const auto [interval, t] = grid.locate(x);
    const Cubic& cubic = table[function * grid.points + interval];
    return {cubic.at(t), cubic.slope_at(t) * grid.per_unit};
  }

  static DirectSum direct_sum(const System& system, Index atom) {
    const EamTables& eam = *system.pair.eam;
    const Nearby self{atom, {}, 0};
    // The force needs the density at each neighbour, and so the neighbours' neighbours.
    std::vector<Nearby> nearby = atoms_near(system, atom, 2 * eam.cutoff);
    nearby.insert(nearby.begin(), self);
    const auto element = [&](const Nearby& one) {
      return eam.element_of_type[system.atoms.types[one.atom]];
    };
    const auto apart = [](Nearby a, Nearby b) {
      return std::sqrt((a.offset - b.offset).squared());
    };
    const auto between = [&](const std::vector<Cubic>& table, Nearby source, Nearby target) {
      return look_up(table, eam.distances, element(source) * eam.elements + element(target),
                     apart(source, target));
    };
    const auto embedding = [&](const Nearby& host) {
      const std::map<Index, PairWeights> special = special_partners(system, host.atom);
      const auto is_excluded = [&](const Nearby& other) {
        return weights_of(system, special, other.atom, other.offset - host.offset).van_der_waals ==
               0;
      };
      double density = 0;
      for (const Nearby& other : nearby) {
        if (&other != &host && apart(other, host) < eam.cutoff && !is_excluded(other))
          density += between(eam.density, other, host).value;
      }
      const auto [value, slope] = look_up(eam.embedding, eam.densities, element(host), density);
      return Sample{value + slope * std::max(density - eam.largest_density, 0.0), slope};
    };

    // A table's slope is a difference of close values, and so has lost digits.
    constexpr double accuracy = 1e-6;
    const Sample own = embedding(nearby.front());
    DirectSum sum;
    sum.energy = {own.value, accuracy * std::abs(own.value)};
    for (auto other = nearby.begin() + 1; other != nearby.end(); ++other) {
      const double r = other->distance;
      if (r > eam.cutoff * (1 + rounding_tolerance)) continue;
      const Sample pair = between(eam.r_times_energy, *other, self);
      Scaled repulsion;
      for (const double slope : {own.slope * between(eam.density, *other, self).slope,
                                 embedding(*other).slope * between(eam.density, self, *other).slope,
                                 pair.slope / r, -pair.value / (r * r)}) {
        repulsion = {repulsion.value - slope, repulsion.scale + std::abs(slope)};
      }
      sum.add(*other, eam.cutoff, {pair.value / r, std::abs(pair.value / r)}, repulsion, accuracy);
    }
    return sum;
  }
};

template <>
struct Style<PairStyle::eam> : EmbeddedAtomStyle {
  static constexpr std::string_view name = "eam";
};

template <>
struct Style<PairStyle::eam_alloy> : EmbeddedAtomStyle {
  static constexpr std::string_view name = "eam/alloy";
};

template <>
struct Style<PairStyle::eam_fs> : EmbeddedAtomStyle {
  static constexpr std::string_view name = "eam/fs";
};

}  // namespace runnel::md::internal
