// Only the energies are written out here. The forces are their finite differences, so they share no
// algebra with the kernels'.
#include "runnel/md/verify/bonded_sum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "runnel/support/error.hpp"

namespace runnel::md::internal {
namespace {

using Values = std::vector<double>;
using Places = std::array<Vec3, 5>;

constexpr double degree = M_PI / 180;

double angle_between(Vec3 a, Vec3 b) { return std::atan2(a.cross(b).length(), a.dot(b)); }

constexpr double nearly_flat = 1.1 * bending_fades_within;

bool is_straight(const Places& at, int i) {
  return std::sin(angle_between(at[i - 1] - at[i], at[i + 1] - at[i])) < nearly_flat;
}

/// The angle between the outer bonds, as seen along the middle one.
double torsion_of(const Places& all, int first = 0) {
  const Vec3* at = &all[first];
  const Vec3 axis = (at[2] - at[1]) * (1 / (at[2] - at[1]).length());
  const auto across = [&](Vec3 arm) { return arm - axis * arm.dot(axis); };
  const Vec3 near = across(at[0] - at[1]);
  const Vec3 far = across(at[3] - at[2]);
  return std::atan2(axis.dot(near.cross(far)), near.dot(far));
}

double spring(double stiffness, double stretch) { return stiffness * stretch * stretch; }

/// Beyond this share of R0^2, a FENE bond's force is linear, and no longer its energy's slope.
constexpr double taut = 0.9;

double bond_energy(BondedStyle style, const Values& c, double r, bool as_integral_of_force) {
  if (style == BondedStyle::harmonic) return spring(c[0], r - c[1]);
  const double strain = r * r / (c[1] * c[1]);
  const double linear = as_integral_of_force ? std::max(strain - taut, 0.0) / (1 - taut) : 0;
  const double core =
      r < std::pow(2, 1.0 / 6) * c[3] ? LennardJones{c[2], c[3]}.energy_at(r) + c[2] : 0;
  return core + c[0] * c[1] * c[1] / 2 * (linear - std::log(1 - std::min(strain, taut)));
}

double dihedral_energy(BondedStyle style, const Values& c, double phi) {
  if (style == BondedStyle::harmonic) return c[0] * (1 + c[1] * std::cos(c[2] * phi));
  if (style == BondedStyle::charmm) return c[0] * (1 + std::cos(c[1] * phi - c[2] * degree));
  return (c[0] * (1 + std::cos(phi)) + c[1] * (1 - std::cos(2 * phi)) +
          c[2] * (1 + std::cos(3 * phi)) + c[3] * (1 - std::cos(4 * phi))) /
         2;
}

double improper_energy(BondedStyle style, const Values& c, double chi) {
  if (style == BondedStyle::harmonic) return spring(c[0], std::abs(chi) - c[1] * degree);
  if (c[1] > 0) return dihedral_energy(style, c, chi);
  return spring(c[0], std::remainder(chi - c[2] * degree, 2 * M_PI));
}

/// The periodic cubic spline through values that are spread evenly from -180 degrees on.
double spline_at(const Values& values, double angle) {
  const auto count = static_cast<int>(values.size());
  const auto at = [count](const Values& ring, int i) { return ring[(i + count) % count]; };
  Values curvatures(count);
  for (int sweep = 0; sweep < 60; ++sweep) {
    for (int i = 0; i < count; ++i) {
      const double bend = at(values, i - 1) - 2 * values[i] + at(values, i + 1);
      curvatures[i] = (6 * bend - at(curvatures, i - 1) - at(curvatures, i + 1)) / 4;
    }
  }
  const double place = std::fmax((angle + M_PI) / (2 * M_PI) * count, 0);
  const auto left = static_cast<int>(place);
  const auto part = [&](int i, double t) {
    return t * at(values, i) + (t * t * t - t) / 6 * at(curvatures, i);
  };
  return part(left, 1 - (place - left)) + part(left + 1, place - left);
}

double cross_term_energy(const Values& map, double phi, double psi) {
  const int side = side_of(map);
  Values by_phi;
  for (auto row = map.begin(); row != map.end(); row += side)
    by_phi.push_back(spline_at({row, row + side}, psi));
  return spline_at(by_phi, phi);
}

/// One term with its atoms made whole across the box's faces.
struct PlacedTerm {
  const System& system;
  TermKind kind;
  const Term& term;
  BondedStyle style = system.topology[kind].style;
  const Values& c = system.topology[kind].coefficients[term.type];

  Places places() const {
    const auto& positions = system.atoms.positions;
    Places at{};
    for (int i = 1; i < atoms_in(kind); ++i)
      at[i] = at[i - 1] +
              system.box.nearest_image(positions[term.atoms[i - 1]], positions[term.atoms[i]]);
    return at;
  }

  double energy(const Places& at, bool as_integral_of_force = false) const {
    if (kind == TermKind::bond)
      return bond_energy(style, c, (at[1] - at[0]).length(), as_integral_of_force);
    if (kind == TermKind::dihedral) return dihedral_energy(style, c, torsion_of(at));
    if (kind == TermKind::cross_term)
      return cross_term_energy(c, torsion_of(at), torsion_of(at, 1));
    if (kind == TermKind::improper) return improper_energy(style, c, torsion_of(at));
    return spring(c[0], angle_between(at[0] - at[1], at[2] - at[1]) - c[1] * degree) +
           (style == BondedStyle::charmm ? spring(c[2], (at[2] - at[0]).length() - c[3]) : 0);
  }

  double end_pair_energy(const Places& at) const {
    if (kind != TermKind::dihedral || style != BondedStyle::charmm || c[3] == 0) return 0;
    const Atoms& atoms = system.atoms;
    const int first = term.atoms[0];
    const int last = term.atoms[3];
    const double r = (at[3] - at[0]).length();
    const LennardJones pair =
        system.pair.between_ends_of_dihedral(atoms.types[first], atoms.types[last]);
    return c[3] * (pair.energy_at(r) - system.pair.inner_shift(pair) +
                   system.coulomb_constant() * atoms.charges[first] * atoms.charges[last] / r);
  }

  bool has_no_torsion(const Places& at) const {
    if (kind == TermKind::cross_term && is_straight(at, 3)) return true;
    return kind >= TermKind::dihedral && (is_straight(at, 1) || is_straight(at, 2));
  }

  /// Whether the energy has a kink so near that differences say nothing of the force.
  bool is_kinked(const Places& at) const {
    if (kind == TermKind::bond) return (at[1] - at[0]).length() == 0;
    if (kind == TermKind::angle) return is_straight(at, 1);
    return has_no_torsion(at) || (kind == TermKind::improper && style == BondedStyle::harmonic &&
                                  std::abs(std::sin(torsion_of(at))) < nearly_flat);
  }

  /// The error in energy that mixed precision may add. A nearly flat angle magnifies it.
  double error_if_mixed(const Places& at) const {
    if (system.precision != ForcePrecision::mixed) return 0;
    if (kind != TermKind::angle && kind != TermKind::dihedral) return 0;
    double error = 0;
    for (const double coefficient : c)
      error += rounding_in(system.precision) * std::abs(coefficient);
    for (int i = 1; i + 1 < atoms_in(kind); ++i)
      error /= std::max(std::sin(angle_between(at[i - 1] - at[i], at[i + 1] - at[i])), nearly_flat);
    return error;
  }

  void add_to(DirectSum& sum, int role) const {
    const Places at = places();
    const double ends = role % 3 == 0 ? end_pair_energy(at) / 2 : 0;
    const auto [least, most] = std::minmax_element(c.begin(), c.end());
    const double height = kind == TermKind::cross_term ? *most - *least : std::abs(c[0]);
    const double size = height + std::abs(energy(at)) + std::abs(end_pair_energy(at));
    sum.energy.value += energy(at) / atoms_in(kind) + ends;
    sum.energy.scale +=
        has_no_torsion(at) ? HUGE_VAL : rounding_tolerance * size + error_if_mixed(at);

    const double length = (at[1] - at[0]).length();
    for (int axis = 0; axis < 3; ++axis) {
      const auto slope = [&](double nudge) {
        const auto moved = [&](double by) {
          Places nudged = at;
          nudged[role] = at[role] + along_axes<Vec3>([&](int i) { return i == axis ? by : 0; });
          return energy(nudged, true) + end_pair_energy(nudged);
        };
        return (moved(nudge) - moved(-nudge)) / (2 * nudge);
      };
      if (is_kinked(at)) {
        sum.force[axis].scale = HUGE_VAL;
        continue;
      }
      // The two differences bound the error of the finer one.
      const double fine = slope(1e-6 * length);
      sum.force[axis].value -= fine;
      sum.force[axis].scale +=
          std::abs(slope(4e-6 * length) - fine) + (1e-7 * size + error_if_mixed(at)) / length;
    }
  }
};

}  // namespace

std::map<Index, PairWeights> special_partners(const System& system, Index atom) {
  std::map<Index, PairWeights> partners;
  std::vector<Index> rim{atom};
  for (PairWeights weights : system.topology.special) {
    if (system.pair.is_embedded_atom() && (weights.van_der_waals != 0 || weights.coulomb != 0))
      weights = {};
    const std::vector<Index> from = std::exchange(rim, {});
    if (from.empty()) break;
    const auto [least, most] = std::minmax_element(from.begin(), from.end());
    for (const Term& bond : system.topology[TermKind::bond].list) {
      for (const int end : {0, 1}) {
        const int near = bond.atoms[end];
        const int far = bond.atoms[1 - end];
        if (near < *least || near > *most || std::count(from.begin(), from.end(), near) == 0)
          continue;
        if (far != atom && partners.emplace(far, weights).second) rim.push_back(far);
      }
    }
  }
  return partners;
}

PairWeights weights_of(const System& system, const std::map<Index, PairWeights>& partners,
                       Index other, Vec3 offset) {
  const auto partner = partners.find(other);
  for (int axis = 0; axis < 3; ++axis) {
    if (system.box.is_periodic(axis) && 2 * std::abs(offset[axis]) > system.box.length(axis))
      return {};
  }
  return partner == partners.end() ? PairWeights{} : partner->second;
}

void add_bonded_terms(DirectSum& sum, const System& system, Index atom, const RigidTerms& rigid) {
  for (const TermKind kind : term_kinds) {
    if (!system.topology[kind].exert_forces()) continue;
    for (const Term& term : system.topology[kind].list) {
      for (int role = 0; role < atoms_in(kind); ++role) {
        if (term.atoms[role] == atom && !rigid.holds(kind, term))
          PlacedTerm{system, kind, term}.add_to(sum, role);
      }
    }
  }
}

void verify_constraints(const System& system) {
  // The tolerance bounds a multiplier, and not a length, and the iterations may run out first.
  double allowed = 5e-3 + 10 * system.constraints.tolerance;
  for (const Integrator& fix : system.integrators) {
    // SHAKE does not foresee a step's dilation.
    if (fix.barostat) allowed += 2 * to_vec3(fix.barostat->strain_rates).length() * system.timestep;
  }
  const Atoms& atoms = system.atoms;
  for (const RigidCluster& cluster : system.constraints.clusters) {
    for (int k = 0; k < cluster.constraints(); ++k) {
      const bool closes = cluster.is_triangle && k == 2;
      const int one = cluster.atoms[closes ? 1 : 0];
      const int other = cluster.atoms[closes ? 2 : k + 1];
      const double length =
          system.box.nearest_image(atoms.positions[one], atoms.positions[other]).length();
      if (std::abs(length - cluster.lengths[k]) <= allowed * cluster.lengths[k]) continue;
      throw WrongAnswer(fmt::format(
          "at step {}, SHAKE has left atoms {} and {} a distance of {:.6g} apart, and not {:.6g}",
          system.step, atoms.ids[one], atoms.ids[other], length, cluster.lengths[k]));
    }
  }
}

}  // namespace runnel::md::internal
