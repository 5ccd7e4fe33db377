#include "runnel/md/domain/transfer.hpp"

namespace runnel::md::internal {

Particles upload_atoms(Runtime& runtime, DeviceLane& lane, const System& system,
                       const Decomposition& domains) {
  const Atoms& atoms = system.atoms;
  std::vector<Tag> tags;
  for (int atom = 0; atom < atoms.size(); ++atom) {
    if (!domains.owns(atoms.positions[atom])) continue;
    const auto& [x, y, z] = atoms.crossings[atom];
    tags.push_back({atom, static_cast<std::int16_t>(atoms.types[atom]), {x, y, z}});
  }
  Particles particles(runtime, static_cast<Index>(tags.size()), system.pair.uses_charges());
  particles.own = static_cast<Index>(tags.size());
  lane.upload(tags, particles.tags.slice(particles.own_rows()));

  std::vector<double> values(tags.size());
  const auto upload = [&](const Vector<double>& to, const auto& value_of) {
    for (std::size_t i = 0; i < tags.size(); ++i) values[i] = value_of(tags[i].id);
    lane.upload(values, to.slice(particles.own_rows()));
  };
  for (int axis = 0; axis < 3; ++axis) {
    upload(particles.positions.column(axis), [&](int atom) { return atoms.positions[atom][axis]; });
    upload(particles.velocities.column(axis),
           [&](int atom) { return atoms.velocities[atom][axis]; });
  }
  if (system.pair.uses_charges())
    upload(particles.charges, [&](int atom) { return atoms.charges[atom]; });
  return particles;
}

Vector<TypeConstants> upload_constants(Runtime& runtime, DeviceLane& lane, const System& system) {
  std::vector<TypeConstants> constants;
  for (const double mass : system.masses) {
    constants.push_back({mass, system.timestep / 2 / system.units.mv2_to_energy / mass});
  }
  return runtime.vector_from("type constants", constants, lane);
}

PerAtom download_atoms(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                       const Matrix<double>& forces, const Matrix<double>& tallies,
                       double velocity_factor, Atoms& atoms) {
  const Range own = particles.own_rows();
  const std::vector<Tag> tags = lane.download(particles.tags.slice(own));
  const auto count =
      static_cast<Index>(ranks.reduce(static_cast<double>(own.size()), Reduction::sum));
  if (count != atoms.size()) {
    throw WrongAnswer("the ranks hold " + std::to_string(count) + " atoms of " +
                      std::to_string(atoms.size()));
  }

  // Each rank fills in its own atoms and leaves zeros, so the sum is exact.
  std::vector<double> whole(atoms.size());
  const auto gather = [&](const auto& value_of, const auto& take) {
    if (ranks.ranks() > 1) std::fill(whole.begin(), whole.end(), 0);
    for (std::size_t i = 0; i < tags.size(); ++i) whole[tags[i].id] = value_of(i);
    if (ranks.ranks() > 1) whole = ranks.reduce(whole, Reduction::sum);
    for (Index atom = 0; atom < atoms.size(); ++atom) take(atom, whole[atom]);
  };
  const auto gather_column = [&](const Vector<double>& column, const auto& take) {
    const std::vector<double> values = lane.download(column.slice(own));
    gather([&](std::size_t i) { return values[i]; }, take);
  };

  PerAtom results{std::vector<Point>(atoms.size()), std::vector<double>(atoms.size())};
  for (int axis = 0; axis < 3; ++axis) {
    gather_column(particles.positions.column(axis),
                  [&](Index atom, double x) { atoms.positions[atom][axis] = x; });
    gather_column(particles.velocities.column(axis), [&](Index atom, double v) {
      atoms.velocities[atom][axis] = v * velocity_factor;
    });
    gather_column(forces.column(axis),
                  [&](Index atom, double f) { results.forces[atom][axis] = f; });
    gather([&](std::size_t i) { return tags[i].crossings[axis]; },
           [&](Index atom, double boxes) {
             atoms.crossings[atom][axis] = static_cast<std::int16_t>(boxes);
           });
  }
  for (const Tally energy : {van_der_waals, coulomb}) {
    gather_column(tallies.column(energy),
                  [&](Index atom, double value) { results.energies[atom] += value; });
  }
  return results;
}

}  // namespace runnel::md::internal
