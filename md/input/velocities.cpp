#include "runnel/md/input/velocities.hpp"

#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <utility>

#include "runnel/support/error.hpp"

namespace runnel::md {
namespace {

class RandomStream {
 public:
  explicit RandomStream(std::uint32_t seed) : engine_(seed) {}

  double uniform() { return static_cast<double>(engine_()) * (1.0 / std::minstd_rand0::modulus); }

  /// Marsaglia's polar method, which gives two at a time.
  double gaussian() {
    if (spare_) return *std::exchange(spare_, std::nullopt);
    while (true) {
      const double x = 2 * uniform() - 1;
      const double y = 2 * uniform() - 1;
      const double radius2 = x * x + y * y;
      if (radius2 >= 1 || radius2 == 0) continue;
      const double scale = std::sqrt(-2 * std::log(radius2) / radius2);
      spare_ = x * scale;
      return y * scale;
    }
  }

 private:
  std::minstd_rand0 engine_;  // Park and Miller's generator.
  std::optional<double> spare_;
};

/// Seeded by Jenkins's one-at-a-time hash of the seed's and the position's bytes.
RandomStream stream_at(const Point& position, std::int32_t seed) {
  std::array<std::int8_t, sizeof seed + sizeof position> bytes{};
  std::memcpy(bytes.data(), &seed, sizeof seed);
  std::memcpy(bytes.data() + sizeof seed, position.data(), sizeof position);
  std::uint32_t hash = 0;
  for (const std::int8_t byte : bytes) {
    hash += byte;
    hash += hash << 10;
    hash ^= hash >> 6;
  }
  hash += hash << 3;
  hash ^= hash >> 11;
  hash += hash << 15;

  RandomStream stream(hash & 0x7ffffff);
  for (int discarded = 0; discarded < 5; ++discarded) stream.uniform();
  return stream;
}

}  // namespace

void create_velocities(System& system, const VelocitySettings& settings) {
  if (settings.group.members && system.freedom(settings.group) <= 0)
    throw InputError("the group has too few atoms to have a temperature");
  Atoms& atoms = system.atoms;
  const auto mass = [&](Index atom) { return system.masses[atoms.types[atom]]; };
  RandomStream stream(settings.seed);
  Point momentum{};
  double total_mass = 0;
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    if (settings.seed_by_position) stream = stream_at(atoms.positions[atom], settings.seed);
    const auto draws = along_axes<Point>(
        [&](int) { return settings.gaussian ? stream.gaussian() : stream.uniform() - 0.5; });
    if (!settings.group.contains(atom)) continue;
    for (int axis = 0; axis < 3; ++axis) {
      atoms.velocities[atom][axis] = draws[axis] / std::sqrt(mass(atom));
      momentum[axis] += mass(atom) * atoms.velocities[atom][axis];
    }
    total_mass += mass(atom);
  }

  double sum_mv2 = 0;
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    for (int axis = 0; axis < 3 && settings.group.contains(atom); ++axis) {
      double& velocity = atoms.velocities[atom][axis];
      if (settings.zero_momentum) velocity -= momentum[axis] / total_mass;
      sum_mv2 += mass(atom) * velocity * velocity;
    }
  }

  const double scale =
      std::sqrt(settings.temperature / system.temperature(sum_mv2, settings.group));
  for (Index atom = 0; atom < atoms.size(); ++atom) {
    if (!settings.group.contains(atom)) continue;
    for (double& component : atoms.velocities[atom]) component *= scale;
  }
}

}  // namespace runnel::md
