#include "runnel/md/domain/transfer.hpp"

namespace runnel::md::internal {
namespace {

/// Puts values of all ranks' atoms into the System's order, on every rank.
class Gatherer {
 public:
  Gatherer(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles, Index atoms)
      : ranks_(ranks),
        lane_(lane),
        own_(particles.own_rows()),
        tags_(lane.download(particles.tags.slice(own_))),
        whole_(atoms) {
    const auto count =
        static_cast<Index>(ranks.reduce(static_cast<double>(own_.size()), Reduction::sum));
    if (count == atoms) return;
    throw WrongAnswer("the ranks hold " + std::to_string(count) + " atoms of " +
                      std::to_string(atoms));
  }

  const std::vector<Tag>& tags() const { return tags_; }

  /// Each rank fills in its own atoms and leaves zeros, so the sum is exact.
  template <class ValueOfRow>
  const std::vector<double>& operator()(const ValueOfRow& value_of) {
    if (ranks_.ranks() > 1) std::fill(whole_.begin(), whole_.end(), 0);
    for (std::size_t row = 0; row < tags_.size(); ++row) whole_[tags_[row].id] = value_of(row);
    if (ranks_.ranks() > 1) whole_ = ranks_.reduce(whole_, Reduction::sum);
    return whole_;
  }

  void points(const Matrix<double>& from, std::vector<Point>& to) {
    to.resize(whole_.size());
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> values = lane_.download(from.column(axis).slice(own_));
      (*this)([&](std::size_t row) { return values[row]; });
      for (std::size_t atom = 0; atom < to.size(); ++atom) to[atom][axis] = whole_[atom];
    }
  }

 private:
  const ProcessGrid& ranks_;
  DeviceLane& lane_;
  Range own_;
  std::vector<Tag> tags_;
  std::vector<double> whole_;
};

}  // namespace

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

void download_atoms(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                    Atoms& atoms) {
  Gatherer gather(ranks, lane, particles, atoms.size());
  gather.points(particles.positions, atoms.positions);
  gather.points(particles.velocities, atoms.velocities);
  for (int axis = 0; axis < 3; ++axis) {
    const std::vector<double>& boxes =
        gather([&](std::size_t row) { return gather.tags()[row].crossings[axis]; });
    for (Index atom = 0; atom < atoms.size(); ++atom)
      atoms.crossings[atom][axis] = static_cast<std::int16_t>(boxes[atom]);
  }
}

PerAtom download_results(const ProcessGrid& ranks, DeviceLane& lane, const Particles& particles,
                         const System& system, const DeviceResults& results) {
  Gatherer gather(ranks, lane, particles, system.atoms.size());
  PerAtom all;
  gather.points(results.forces, all.forces);
  if (system.mesh) gather.points(results.mesh_forces, all.mesh_forces);

  std::vector<double> energies(particles.own);
  for (const Matrix<double>& tallies : {results.pair_tallies, results.bonded_tallies}) {
    for (const Tally energy : {van_der_waals, coulomb, bond, angle, dihedral, improper}) {
      if (energy >= tallies.columns()) break;
      const std::vector<double> values = lane.download(tallies.column(energy));
      for (std::size_t row = 0; row < values.size(); ++row) energies[row] += values[row];
    }
  }
  all.energies = gather([&](std::size_t row) { return energies[row]; });
  return all;
}

}  // namespace runnel::md::internal
