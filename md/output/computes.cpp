#include "runnel/md/output/computes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "runnel/md/model/refusals.hpp"
#include "runnel/support/files/numbers.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::md::internal {
namespace {

double trace_of(const std::array<double, 6>& tensor) { return tensor[0] + tensor[1] + tensor[2]; }

/// What the devices measured for the compute, if they did.
const double* statistics_for(const Compute& compute, const Moment& now) {
  return compute.first_statistic ? &now.thermo.statistics.at(*compute.first_statistic) : nullptr;
}

std::array<double, 6> motion_for(const Compute& compute, const Moment& now) {
  if (compute.group == "all") return now.thermo.motion;
  if (const double* sums = statistics_for(compute, now))
    return {sums[0], sums[1], sums[2], sums[3], sums[4], sums[5]};
  return now.system.motion_of(now.system.groups.at(compute.group));
}

double temperature_for(const Compute& compute, double motion, const Moment& now) {
  if (compute.group == "all") return now.thermo.temperature;
  return compute.freedom > 0 ? motion / (compute.freedom * now.system.units.boltzmann) : 0;
}

Vec3 squared_displacements(const Compute& compute, const std::string& id, const Moment& now) {
  if (const double* sums = statistics_for(compute, now)) return {sums[0], sums[1], sums[2]};
  const System& system = now.system;
  const Group& group = system.groups.at(compute.group);
  const std::vector<Point>& origins = system.origins.at(id);
  const std::vector<Point> places = places_for(compute, system);
  return system.sum_over_atoms([&](Index atom) {
    if (!group.contains(atom) || atom >= static_cast<Index>(origins.size())) return Vec3{};
    const Vec3 moved = to_vec3(places[atom]) - to_vec3(origins[atom]);
    return moved.times_each(moved);
  });
}

Statistic::Kind kind_of(const std::string& mode) {
  if (mode == "min") return Statistic::least;
  if (mode == "max") return Statistic::greatest;
  return has_part(mode, "sq") ? Statistic::sum_of_squares : Statistic::sum;
}

double reduced_on_host(Statistic::Kind kind, const Group& group, const ValueOfAtom& value_of,
                       const System& system) {
  if (kind == Statistic::sum || kind == Statistic::sum_of_squares) {
    return system.sum_over_atoms([&](Index atom) {
      const double value = group.contains(atom) ? value_of(atom) : 0;
      return kind == Statistic::sum ? value : value * value;
    });
  }
  const double sign = kind == Statistic::greatest ? 1 : -1;
  double most = -HUGE_VAL;
  for (Index atom = 0; atom < system.atoms.size(); ++atom) {
    if (system.owns(atom) && group.contains(atom)) most = std::max(most, sign * value_of(atom));
  }
  return sign * system.share.most(most);
}

}  // namespace

std::optional<Reference> Reference::in(const std::string& word) {
  if (!starts_with(word, "c_") && !starts_with(word, "f_")) return std::nullopt;
  const std::size_t open = word.back() == ']' ? word.find('[') : std::string::npos;
  Reference reference{word[0] == 'f', word.substr(2, open - 2), std::nullopt};
  if (open != std::string::npos) {
    reference.element =
        to_integer(word.substr(open + 1, word.size() - open - 2), "the index of " + word, 1, 1000);
  }
  return reference;
}

void Reference::require_shape(bool has_scalar, Index length) const {
  if (element ? *element <= length : has_scalar) return;
  const std::string name = (is_to_fix ? "fix " : "compute ") + id;
  if (length == 0 && !has_scalar) throw Unsupported(name + " gives no value here");
  throw InputError(length == 0 ? name + " takes no index"
                               : fmt::format("{} takes an index from 1 to {}", name, length));
}

Index Compute::vector_length() const {
  if (style == temp || style == pressure) return 6;
  if (style == msd) return 4;
  return inputs.size() > 1 ? static_cast<Index>(inputs.size()) : 0;
}

bool Compute::is_extensive(const Reference& reference) const {
  return style == pe || style == ke || starts_with(mode, "sum") ||
         (style == temp && reference.element);
}

std::vector<Point> places_for(const Compute& compute, const System& system) {
  const Vec3 centre =
      compute.removes_drift ? system.centre_of_mass(system.groups.at(compute.group)) : Vec3{};
  std::vector<Point> places(system.atoms.size());
  for (Index atom = 0; atom < system.atoms.size(); ++atom)
    places[atom] = to_point(system.unwrapped(atom) - centre);
  return places;
}

const Compute& Computes::named(const std::string& id) const {
  const auto found = by_id.find(id);
  require(found != by_id.end(), "compute " + id);
  return found->second;
}

const Compute& Computes::named(const std::string& id, Compute::Style style) const {
  if (named(id).style == style) return named(id);
  throw InputError(fmt::format("compute {} gives no {}", id,
                               style == Compute::temp ? "temperature" : "pressure"));
}

void Computes::begin_run(const System& system) {
  for (auto& [id, compute] : by_id) {
    const Group& group = system.groups.at(compute.group);
    compute.first_statistic.reset();
    compute.atoms = static_cast<double>(system.count_of(group));
    if (compute.style == Compute::temp && group.members) compute.freedom = system.freedom(group);
  }
}

Needs Computes::needs_of(const std::string& id, const System& system) const {
  const Compute& compute = named(id);
  if (compute.is_per_atom())
    throw InputError("compute " + id +
                     " has a value for each atom; compute reduce makes one of them");
  if (compute.first_statistic) return Needs::thermo;
  Needs needs =
      compute.group != "all" || compute.style == Compute::msd ? Needs::atoms : Needs::thermo;
  if (!compute.temperature.empty()) {
    named(compute.temperature, Compute::temp);
    needs = needs_of(compute.temperature, system);
  }
  for (const std::string& input : compute.inputs)
    needs = std::max(needs, needs_of_atoms(input, system));
  return needs;
}

Needs Computes::needs_of_atoms(const std::string& input, const System& system) const {
  const std::optional<Reference> reference = Reference::in(input);
  if (!reference) return starts_with(input, "f") ? Needs::forces_and_energies : Needs::atoms;
  if (reference->is_to_fix || reference->element || !named(reference->id).is_per_atom())
    throw InputError(input + " has no value for each atom");
  if (named(reference->id).style == Compute::ke_of_atom) return Needs::atoms;
  if (system.mesh) throw Unsupported("compute pe/atom is not supported with a kspace_style");
  return Needs::forces_and_energies;
}

ValueOfAtom Computes::values_of_atoms(const std::string& input, const Moment& now) const {
  const System& system = now.system;
  const std::optional<Reference> reference = Reference::in(input);
  if (!reference) {
    const std::vector<Point>& vectors = input[0] == 'f'   ? now.computed.forces
                                        : input[0] == 'v' ? system.atoms.velocities
                                                          : system.atoms.positions;
    return [&vectors, axis = input.back() - 'x'](Index atom) { return vectors[atom][axis]; };
  }
  const Compute& compute = named(reference->id);
  const Group& group = system.groups.at(compute.group);
  if (compute.style == Compute::pe_of_atom) {
    return [&group, &energies = now.computed.energies](Index atom) {
      return group.contains(atom) ? energies[atom] : 0;
    };
  }
  return [&group, &system](Index atom) {
    return system.units.mv2_to_energy / 2 * system.mass_within(group, atom) *
           to_vec3(system.atoms.velocities[atom]).squared();
  };
}

double Computes::reduced(const Compute& compute, int element, const Moment& now) const {
  const Group& group = now.system.groups.at(compute.group);
  const double* measured = statistics_for(compute, now);
  const double value =
      measured != nullptr
          ? measured[element]
          : reduced_on_host(kind_of(compute.mode), group,
                            values_of_atoms(compute.inputs[element], now), now.system);
  if (starts_with(compute.mode, "ave"))
    return value / static_cast<double>(std::max<Index>(now.system.count_of(group), 1));
  constexpr double for_no_atoms = 1e20;  // As in LAMMPS.
  return std::isinf(value) ? std::copysign(for_no_atoms, value) : value;
}

Statistic Computes::statistic_of_input(const Compute& compute, const std::string& input) const {
  const Statistic::Kind kind = kind_of(compute.mode);
  if (const std::optional<Reference> reference = Reference::in(input)) {
    const Compute& source = named(reference->id);
    const bool is_potential = source.style == Compute::pe_of_atom;
    return {kind, is_potential ? Statistic::potential_energy : Statistic::kinetic_energy, 0,
            compute.group, source.group};
  }
  const Statistic::Quantity quantity = input[0] == 'f'   ? Statistic::force
                                       : input[0] == 'v' ? Statistic::velocity
                                                         : Statistic::position;
  return {kind, quantity, input.back() - 'x', compute.group};
}

std::vector<Statistic> Computes::statistics_of(const std::string& id) const {
  const Compute& compute = named(id);
  std::vector<Statistic> statistics;
  statistics.reserve(compute.inputs.size());
  for (const std::string& input : compute.inputs)
    statistics.push_back(statistic_of_input(compute, input));
  if (compute.style == Compute::msd) {
    for (int axis = 0; axis < 3; ++axis) {
      statistics.push_back({Statistic::sum_of_squares, Statistic::displacement, axis, compute.group,
                            "all", id, compute.removes_drift});
    }
  } else if (compute.style != Compute::reduce && compute.group != "all") {
    for (int component = 0; component < 6; ++component)
      statistics.push_back({Statistic::sum, Statistic::motion, component, compute.group});
  }
  return statistics;
}

void Computes::add_statistics(const std::string& id, const System& system, bool minimizes,
                              std::vector<Statistic>& statistics) {
  Compute& compute = by_id.at(id);
  if (!compute.temperature.empty())
    add_statistics(compute.temperature, system, minimizes, statistics);
  const std::vector<Statistic> own = statistics_of(id);
  const auto needs_the_host = [&](const Statistic& statistic) {
    return statistic.quantity == Statistic::displacement
               ? !system.share.is_whole()
               : minimizes && statistic.needs_velocities();
  };
  if (compute.first_statistic || own.empty() || std::any_of(own.begin(), own.end(), needs_the_host))
    return;
  compute.first_statistic = statistics.size();
  statistics.insert(statistics.end(), own.begin(), own.end());
}

Computes::Tensor Computes::pressure_of(const Compute& compute, const Moment& now) const {
  const double scale = now.system.units.to_pressure / now.system.box.volume();
  const Tensor motion =
      compute.temperature.empty() ? Tensor{} : motion_for(named(compute.temperature), now);
  Tensor tensor{};
  for (std::size_t i = 0; i < tensor.size(); ++i) {
    tensor[i] = compute.has_virial
                    ? now.thermo.pressure_tensor[i] + (motion[i] - now.thermo.motion[i]) * scale
                    : motion[i] * scale;
  }
  return tensor;
}

double Computes::value(const Reference& reference, const Moment& now) const {
  const Compute& compute = named(reference.id);
  const auto element = static_cast<int>(reference.element.value_or(1) - 1);
  if (compute.style == Compute::pe) return now.thermo.potential_energy();
  if (compute.style == Compute::reduce) return reduced(compute, element, now);
  if (compute.style == Compute::msd) {
    const Vec3 mean = squared_displacements(compute, reference.id, now) *
                      (compute.atoms > 0 ? 1 / compute.atoms : 0);
    return element < 3 ? mean[element] : mean.x + mean.y + mean.z;
  }
  const bool is_pressure = compute.style == Compute::pressure;
  const Tensor tensor = is_pressure ? pressure_of(compute, now) : motion_for(compute, now);
  if (reference.element) return tensor[element];
  if (compute.style == Compute::temp) return temperature_for(compute, trace_of(tensor), now);
  return trace_of(tensor) / (is_pressure ? 3 : 2);
}

Thermo Computes::seen_through(const std::string& temperature, const std::string& pressure,
                              const Moment& now) const {
  const double motion = trace_of(motion_for(named(temperature), now));
  Thermo seen = now.thermo;
  seen.temperature = temperature_for(named(temperature), motion, now);
  seen.kinetic_energy = seen.temperature > 0 ? motion / 2 : 0;
  seen.pressure_tensor = pressure_of(named(pressure), now);
  return seen;
}

}  // namespace runnel::md::internal
