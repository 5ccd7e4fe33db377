#include "runnel/md/domain/particles.hpp"

namespace runnel::md::internal {

Particles::Particles(Runtime& runtime, Index atoms, bool charged)
    : positions(runtime.matrix<double>("positions", rows_with_margin(atoms), 3)),
      velocities(runtime.matrix<double>("velocities", positions.rows(), 3)),
      tags(runtime.vector<Tag>("tags", positions.rows())),
      charges(runtime.vector<double>("charges", charged ? positions.rows() : 0)),
      runtime_(&runtime) {}

void Particles::make_room(DeviceLane& lane, Index atoms) {
  // A drift swaps the positions alone, so they may have less room than the rest, or more.
  if (atoms <= smaller(positions.rows(), tags.size())) return;
  Particles wider(*runtime_, atoms + atoms / 16, charges.size() > 0);
  const auto keep = [&](const auto& from, const auto& to) {
    if (from.size() > 0) lane.copy(from.slice(own_rows()), to.slice(own_rows()));
  };
  keep(positions, wider.positions);
  keep(velocities, wider.velocities);
  keep(tags, wider.tags);
  keep(charges, wider.charges);
  wider.own = own;
  *this = wider;
}

void pack_records(DeviceContext& device, ParticleViews<ReadOnly> atoms,
                  VectorView<const int> chosen, VectorView<AtomRecord> records) {
  device.for_each(
      "pack atoms", rows_of(records),
      KOKKOS_LAMBDA(Index i) { records(i) = atoms.get(chosen(i)); });
}

void unpack_records(DeviceContext& device, VectorView<const AtomRecord> records, Index first_atom,
                    ParticleViews<Writable> atoms) {
  device.for_each(
      "unpack atoms", rows_of(records),
      KOKKOS_LAMBDA(Index i) { atoms.set(first_atom + i, records(i)); });
}

}  // namespace runnel::md::internal
