#include "runnel/md/verify/ewald_sum.hpp"

#include <algorithm>

#include "runnel/md/forces/pair/style.hpp"

namespace runnel::md::internal {
namespace {

/// Both sums stop where their Gaussians have fallen by exp(-widths^2).
constexpr double widths = 3.6;

/// The repulsion of two unit charges by erf(splitting r) / r, over their distance.
double smooth_force(double splitting, double r) {
  const double x = splitting * r;
  return (std::erf(x) - M_2_SQRTPI * x * std::exp(-x * x)) / (r * r * r);
}

}  // namespace

EwaldSum::EwaldSum(const System& system)
    : system_(system),
      splitting_(std::min(system.mesh.value().chosen.splitting,
                          2 * widths / std::cbrt(system.box.volume()))),
      mesh_error_(estimate_force_error(system)) {
  const auto unit = along_axes<Vec3>([&](int axis) { return 2 * M_PI / system.box.length(axis); });
  const double highest = 2 * widths * splitting_;
  most_cycles_ = along_axes<Int3>([&](int axis) { return static_cast<int>(highest / unit[axis]); });
  const Int3 extents = most_cycles_ + most_cycles_ + Int3{1, 1, 1};
  for (int index = extents.volume() / 2 + 1; index < extents.volume(); ++index) {
    const Int3 cycles = extents.place_of(index) - most_cycles_;
    const auto vector = along_axes<Vec3>([&](int axis) { return cycles[axis] * unit[axis]; });
    if (vector.length() <= highest) waves_.push_back({cycles, vector, 0});
  }
  for (Index atom = 0; atom < system.atoms.size(); ++atom) {
    const double charge = system.atoms.charges[atom];
    typical_charge_ += charge * charge / static_cast<double>(system.atoms.size());
    for_each_wave(
        atom, [&](std::size_t i, Phase phase) { waves_[i].structure_factor += charge * phase; });
  }
  typical_charge_ = std::sqrt(typical_charge_);
}

template <class Visit>
void EwaldSum::for_each_wave(Index atom, const Visit& visit) const {
  std::array<std::vector<Phase>, 3> phases;
  for (int axis = 0; axis < 3; ++axis) {
    const double angle = 2 * M_PI * system_.atoms.positions[atom][axis] / system_.box.length(axis);
    const Phase turn = std::polar(1.0, angle);
    phases[axis].assign(2 * most_cycles_[axis] + 1, std::polar(1.0, -angle * most_cycles_[axis]));
    for (std::size_t i = 1; i < phases[axis].size(); ++i)
      phases[axis][i] = phases[axis][i - 1] * turn;
  }
  for (std::size_t i = 0; i < waves_.size(); ++i) {
    const Int3 at = waves_[i].cycles + most_cycles_;
    visit(i, phases[0][at.x] * phases[1][at.y] * phases[2][at.z]);
  }
}

Vec3 EwaldSum::mesh_force_on(Index atom) const {
  const std::vector<double>& charges = system_.atoms.charges;
  const double of_mesh = system_.mesh.value().chosen.splitting;
  Vec3 field{};
  for (const Nearby& other :
       atoms_near(system_, atom, splitting_ < of_mesh ? widths / splitting_ : 0)) {
    const double r = other.distance;
    if (r == 0) continue;
    field = field - other.offset * (charges[other.atom] *
                                    (smooth_force(of_mesh, r) - smooth_force(splitting_, r)));
  }
  for_each_wave(atom, [&](std::size_t i, Phase phase) {
    const Wave& wave = waves_[i];
    const double k2 = wave.vector.squared();
    const double weight =
        8 * M_PI / system_.box.volume() * std::exp(-k2 / (4 * splitting_ * splitting_)) / k2;
    field = field + wave.vector * (weight * (phase * std::conj(wave.structure_factor)).imag());
  });
  return field * (system_.coulomb_constant() * charges[atom]);
}

double EwaldSum::allowed_error(Index atom) const {
  if (typical_charge_ == 0) return 0;
  // The estimate is a root mean square for charges that fill the box at random, so a droplet in a
  // vacuum has more. The rest is for this sum's own cutoffs.
  constexpr double margin = 12;
  const double cutoff = system_.pair.default_coulomb_cutoff;
  const double even = static_cast<double>(system_.atoms.size()) * 4 / 3 * M_PI *
                      std::pow(cutoff, 3) / system_.box.volume();
  const double crowding = static_cast<double>(atoms_near(system_, atom, cutoff).size() + 1) / even;
  const double unit_force = system_.coulomb_constant() * std::pow(typical_charge_ * splitting_, 2);
  return std::abs(system_.atoms.charges[atom]) / typical_charge_ *
         (margin * mesh_error_ * std::sqrt(std::max(crowding, 1.0)) +
          unit_force * std::exp(-widths * widths) *
              std::sqrt(static_cast<double>(system_.atoms.size())));
}

}  // namespace runnel::md::internal
