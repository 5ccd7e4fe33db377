#include "runnel/md/model/system.hpp"

#include <algorithm>
#include <cmath>

#include "runnel/support/error.hpp"

namespace runnel::md {

std::optional<Units> Units::named(const std::string& name) {
  if (name == "lj") return Units{};
  constexpr double to_density = 1 / 0.602214129;
  if (name == "metal") {
    return Units{name,  8.617343e-5, 1.0364269e-4, 1.6021765e6, 14.399645, to_density,
                 0.001, 2,           1e-3};
  }
  if (name == "real") {
    return Units{name, 0.0019872067, 48.88821291 * 48.88821291, 68568.415, 332.06371, to_density, 1,
                 2,    1e-6};
  }
  return std::nullopt;
}

void Atoms::append(Index id, const Point& position, int type, double charge) {
  positions.push_back(position);
  velocities.emplace_back();
  crossings.emplace_back();
  types.push_back(type);
  charges.push_back(charge);
  ids.push_back(static_cast<int>(id));
}

void Box::wrap(Point& position, Crossings& crossings) const {
  for (int axis = 0; axis < 3; ++axis) {
    double& x = position[axis];
    if (x >= low[axis] && x < high[axis]) continue;
    const double boxes = std::floor((x - low[axis]) / length(axis));
    x = std::clamp(x - boxes * length(axis), low[axis], std::nextafter(high[axis], low[axis]));
    crossings[axis] =
        static_cast<std::int16_t>(crossings[axis] + static_cast<int>(std::fmod(boxes, 0x1p16)));
  }
}

Point Box::unwrapped(const Point& position, const Crossings& crossings) const {
  return along_axes<Point>(
      [&](int axis) { return position[axis] + crossings[axis] * length(axis); });
}

void System::set_types(int count) {
  masses.assign(count, 0);
  pair.given.assign(count, std::vector<std::optional<LennardJones>>(count));
}

double System::mean_neighbors(Index atom_count) const {
  return static_cast<double>(atom_count) / box.volume() * 4 / 3 * M_PI * std::pow(list_range(), 3);
}

double System::temperature(double sum_mv2) const {
  return freedom() > 0 ? sum_mv2 * units.mv2_to_energy / (freedom() * units.boltzmann) : 0;
}

void System::require_complete() const {
  const auto need = [](bool given, const std::string& what) {
    if (!given) throw UsageError("a run needs " + what);
  };
  const std::size_t count = atoms.types.size();
  need(count > 0, "atoms");
  need(atoms.positions.size() == count && atoms.velocities.size() == count &&
           atoms.crossings.size() == count && atoms.charges.size() == count &&
           atoms.ids.size() == count,
       "every property of every atom; use Atoms::append");
  const auto [least, most] = std::minmax_element(atoms.types.begin(), atoms.types.end());
  need(*least >= 0 && *most < types() && pair.given.size() == masses.size(),
       "set_types to cover the atoms' types, which count from 0");
  for (int axis = 0; axis < 3; ++axis) need(box.length(axis) > 0, "a box");
  need(pair.style != PairStyle::none, "a pair style");
  need(!pair.is_embedded_atom() || pair.eam != nullptr, "the tables of its potential");
  for (int type = 0; type < types(); ++type)
    need(masses[type] > 0, "a mass for type " + std::to_string(type));
  if (const auto types = pair.missing_coefficients()) {
    need(false, "coefficients for type " + std::to_string(types->first) + " with type " +
                    std::to_string(types->second));
  }
}

Int3 processor_grid(const Box& box, int ranks) {
  Int3 best{};
  double least_surface = HUGE_VAL;
  for (int x = 1; x <= ranks; ++x) {
    for (int y = 1; x * y <= ranks; ++y) {
      if (ranks % (x * y) != 0) continue;
      const Int3 grid{x, y, ranks / (x * y)};
      const auto side = along_axes<Vec3>([&](int axis) { return box.length(axis) / grid[axis]; });
      const double surface = side.x * side.y + side.x * side.z + side.y * side.z;
      if (surface >= least_surface * (1 - 1e-12)) continue;
      best = grid;
      least_surface = surface;
    }
  }
  return best;
}

}  // namespace runnel::md
