#include "runnel/md/statistics_meter.hpp"

#include <cfloat>

#include "runnel/md/domain/exchange/transfer.hpp"

namespace runnel::md::internal {
namespace {

struct MeasuredAtoms {
  ParticleViews<ReadOnly> particles;
  MatrixView<const double> forces;
  TallyTable tallies;
  VectorView<const TypeConstants> constants;
  MatrixView<const char> memberships;
  Vec3 box;
  double mv2_to_energy;

  KOKKOS_INLINE_FUNCTION bool is_in(Index group, Index atom) const {
    return memberships(group, particles.tags(atom).signature) != 0;
  }
  KOKKOS_INLINE_FUNCTION double mass(Index atom) const {
    return constants(particles.tags(atom).type).mass;
  }
  KOKKOS_INLINE_FUNCTION double unwrapped(Index atom, int axis) const {
    return particles.unwrapped(atom, box)[axis];
  }
  KOKKOS_INLINE_FUNCTION double motion(Index atom, int component) const {
    return mv2_to_energy * mass(atom) *
           component_of_square(load(particles.velocities, atom), component);
  }
  KOKKOS_INLINE_FUNCTION double energy(Index atom) const {
    double sum = tallies(atom, van_der_waals) + tallies(atom, coulomb);
    for (int column = bond; column < bonded_tallies; ++column) sum += tallies(atom, column);
    return sum;
  }
};

/// An atom's value of a Statistic's quantity.
struct AtomValue {
  Statistic::Quantity quantity;
  int component;
  VectorView<const int> ids;
  VectorView<const Vec3> origins;
  double centre;

  KOKKOS_INLINE_FUNCTION double operator()(const MeasuredAtoms& atoms, Index atom) const {
    switch (quantity) {
      case Statistic::position:
        return atoms.particles.positions(atom, component);
      case Statistic::velocity:
        return atoms.particles.velocities(atom, component);
      case Statistic::force:
        return atoms.forces(atom, component);
      case Statistic::potential_energy:
        return atoms.energy(atom);
      case Statistic::kinetic_energy:
        return (atoms.motion(atom, 0) + atoms.motion(atom, 1) + atoms.motion(atom, 2)) / 2;
      case Statistic::motion:
        return atoms.motion(atom, component);
      default:
        return displacement(atoms, atom);
    }
  }

  KOKKOS_INLINE_FUNCTION double displacement(const MeasuredAtoms& atoms, Index atom) const {
    const int id = atoms.particles.tags(atom).id;
    Index place = 0;
    for (Index count = rows_of(ids); count > 0; count /= 2)
      place += ids(place + count / 2) < id ? count - count / 2 : 0;
    if (place == rows_of(ids)) return 0;
    return atoms.unwrapped(atom, component) - centre - origins(place)[component];
  }
};

bool is_a_sum(Statistic::Kind kind) {
  return kind == Statistic::sum || kind == Statistic::sum_of_squares;
}

/// The least value is found as the greatest of the negated ones.
void reduce_values(DeviceContext& device, MeasuredAtoms atoms, Index group, Statistic::Kind kind,
                   AtomValue value_of, MatrixView<double> parts) {
  const double neutral = is_a_sum(kind) ? 0 : -HUGE_VAL;
  const auto term = KOKKOS_LAMBDA(Index atom, Index /*column*/) {
    if (!atoms.is_in(group, atom)) return neutral;
    const double value = atoms.is_in(group + 1, atom) ? value_of(atoms, atom) : 0;
    return kind == Statistic::sum_of_squares ? value * value
           : kind == Statistic::least        ? -value
                                             : value;
  };
  device.reduce_columns("reduce values", rows_of(atoms.forces), term, parts,
                        is_a_sum(kind) ? Reduction::sum : Reduction::max);
}

/// Sums the group's masses, and their moments along the axis.
void sum_mass_moments(DeviceContext& device, MeasuredAtoms atoms, Index group, int axis,
                      MatrixView<double> parts) {
  const auto term = KOKKOS_LAMBDA(Index atom, Index column) {
    if (!atoms.is_in(group, atom)) return 0.0;
    return atoms.mass(atom) * (column == 0 ? 1 : atoms.unwrapped(atom, axis));
  };
  device.reduce_columns("sum mass moments", rows_of(atoms.forces), term, parts);
}

}  // namespace

std::vector<Group> StatisticsMeter::groups_of(const std::vector<Statistic>& statistics,
                                              const System& system, bool minimizes) {
  std::vector<Group> groups;
  for (const Statistic& statistic : statistics) {
    const bool is_vector = statistic.quantity != Statistic::motion;
    if (statistic.component < 0 || statistic.component >= (is_vector ? 3 : components))
      throw UsageError("a statistic has no such component");
    if (minimizes && statistic.needs_velocities())
      throw UsageError("a minimisation has no statistics of velocities");
    if (statistic.quantity == Statistic::displacement &&
        (!system.share.is_whole() || system.origins.count(statistic.origins) == 0))
      throw UsageError("displacements need origins, and a system that is not divided");
    for (const std::string& name : {statistic.group, statistic.zero_outside}) {
      if (system.groups.count(name) == 0) throw UsageError("the system has no group " + name);
      groups.push_back(system.groups.at(name));
    }
  }
  return groups;
}

StatisticsMeter::StatisticsMeter(const ProcessGrid& ranks, DeviceLane lane, const System& system,
                                 const Signatures& signatures,
                                 const std::vector<Statistic>& statistics)
    : ranks_(ranks), lane_(std::move(lane)), system_(system), statistics_(statistics) {
  if (statistics.empty()) return;
  const auto count = static_cast<Index>(statistics.size());
  std::vector<char> memberships;
  for (const Signature& signature : signatures.all)
    memberships.insert(memberships.end(), signature.groups.begin(), signature.groups.end());
  memberships_ =
      runtime_.matrix<char>("memberships", 2 * count, static_cast<Index>(signatures.all.size()));
  lane_.upload(memberships, memberships_);
  for (const Statistic& statistic : statistics) {
    if (origins_.count(statistic.origins) == 0)
      origins_.emplace(statistic.origins, upload_origins(statistic.origins));
  }
  parts_ = runtime_.matrix<double>("statistics", partial_sums, count);
  moments_ = runtime_.matrix<double>("mass moments", partial_sums, 2);
}

StatisticsMeter::Origins StatisticsMeter::upload_origins(const std::string& name) {
  std::vector<int> ids;
  std::vector<Vec3> places;
  if (const auto found = system_.origins.find(name); found != system_.origins.end()) {
    const Numbering numbering(system_.atoms);
    const Index count = smaller(static_cast<Index>(found->second.size()), system_.atoms.size());
    for (Index atom = 0; atom < count; ++atom) {
      ids.push_back(numbering.number_of(atom));
      places.push_back(to_vec3(found->second[atom]));
    }
  }
  return {runtime_.vector_from("ids", ids, lane_), runtime_.vector_from("origins", places, lane_)};
}

std::vector<double> StatisticsMeter::measure(const Particles& particles,
                                             const Matrix<double>& forces,
                                             const Vector<TypeConstants>& constants,
                                             const TalliesArgument& tallies) {
  if (statistics_.empty()) return {};
  const auto atoms =
      bundle<MeasuredAtoms>(particles.read(), in(forces), tallies, in(constants), in(memberships_),
                            lengths_of(system_.box), system_.units.mv2_to_energy);
  const auto centre_of_mass = [&](Index group, int axis) {
    lane_.submit("sum mass moments", sum_mass_moments, atoms, group, axis, out(moments_));
    const std::vector<double> moments = totals_of(ranks_, lane_, moments_);
    return moments[0] > 0 ? moments[1] / moments[0] : 0;
  };
  for (Index i = 0; i < parts_.columns(); ++i) {
    const Statistic& wanted = statistics_[i];
    const Origins& origins = origins_.at(wanted.origins);
    const double centre = wanted.removes_drift ? centre_of_mass(2 * i, wanted.component) : 0;
    lane_.submit("reduce values", reduce_values, atoms, 2 * i, wanted.kind,
                 bundle<AtomValue>(wanted.quantity, wanted.component, in(origins.ids),
                                   in(origins.places), centre),
                 out(parts_.block({0, partial_sums}, {i, i + 1})));
  }

  const std::vector<double> parts = lane_.download(parts_);
  std::vector<double> values = combine_parts(ranks_, parts, parts_.columns(), Reduction::sum);
  const std::vector<double> maxima = combine_parts(ranks_, parts, parts_.columns(), Reduction::max);
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Statistic::Kind kind = statistics_[i].kind;
    if (is_a_sum(kind)) continue;
    // A device's reduction of nothing gives the lowest finite number.
    const double greatest = maxima[i] > -DBL_MAX ? maxima[i] : -HUGE_VAL;
    values[i] = kind == Statistic::least ? -greatest : greatest;
  }
  return values;
}

}  // namespace runnel::md::internal
