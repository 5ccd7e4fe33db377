// A rank's atoms on the device: its own in the order of their cells, then ghosts of other ranks'.
#pragma once

#include <cstdint>

#include "runnel/md/domain/workspace.hpp"
#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

// Vectors are kept as matrices with a column for each axis, so that neighbours' loads coalesce.

template <class View>
KOKKOS_INLINE_FUNCTION Vec3 load(const View& vectors, Index atom) {
  return {vectors(atom, 0), vectors(atom, 1), vectors(atom, 2)};
}

KOKKOS_INLINE_FUNCTION void store(const MatrixView<double>& vectors, Index atom, Vec3 value) {
  vectors(atom, 0) = value.x;
  vectors(atom, 1) = value.y;
  vectors(atom, 2) = value.z;
}

inline Vec3 lengths_of(const Box& box) { return {box.length(0), box.length(1), box.length(2)}; }

struct alignas(16) Tag {
  static constexpr int departed = -1;

  int id;  ///< Or `departed`.
  int signature;
  std::int16_t type;
  std::int16_t crossings[3];
};

/// All that moves with an atom.
struct AtomRecord {
  Vec3 position;
  Vec3 velocity;
  double charge;
  Tag tag;
};

template <class T>
using Writable = T;
template <class T>
using ReadOnly = const T;

template <template <class> class Qualified>
struct ParticleViews {
  MatrixView<Qualified<double>> positions;
  MatrixView<Qualified<double>> velocities;
  VectorView<Qualified<Tag>> tags;
  VectorView<Qualified<double>> charges;  ///< Empty unless the pair style uses them.

  KOKKOS_INLINE_FUNCTION AtomRecord get(Index atom) const {
    return {load(positions, atom), load(velocities, atom), rows_of(charges) > 0 ? charges(atom) : 0,
            tags(atom)};
  }

  KOKKOS_INLINE_FUNCTION void set(Index atom, const AtomRecord& record) const {
    store(positions, atom, record.position);
    store(velocities, atom, record.velocity);
    if (rows_of(charges) > 0) charges(atom) = record.charge;
    tags(atom) = record.tag;
  }

  /// Where the atom would be if it had never been put back into a box of these lengths.
  KOKKOS_INLINE_FUNCTION Vec3 unwrapped(Index atom, Vec3 box) const {
    const std::int16_t* crossings = tags(atom).crossings;
    const Vec3 boxes{1.0 * crossings[0], 1.0 * crossings[1], 1.0 * crossings[2]};
    return load(positions, atom) + boxes.times_each(box);
  }
};

/// The buffers are longer than the atoms need, so that ghosts and arrivals seldom make them grow.
class Particles {
 public:
  Particles(Runtime& runtime, Index atoms, bool charged);

  /// Grows the buffers if they hold fewer atoms. It keeps the own atoms, and drops the ghosts.
  void make_room(DeviceLane& lane, Index atoms);

  Range own_rows() const { return {0, own}; }
  Range ghost_rows() const { return {own, own + ghosts}; }
  Range all_rows() const { return {0, own + ghosts}; }

  auto read() const {
    return bundle<ParticleViews<ReadOnly>>(in(positions), in(velocities), in(tags), in(charges));
  }
  auto change() const {
    return bundle<ParticleViews<Writable>>(inout(positions), inout(velocities), inout(tags),
                                           inout(charges));
  }

  Matrix<double> positions;
  Matrix<double> velocities;
  Vector<Tag> tags;
  Vector<double> charges;
  Index own = 0;
  Index ghosts = 0;

 private:
  Runtime* runtime_;
};

// Atoms travel between ranks as records, so that one message carries all their properties.

void pack_records(DeviceContext& device, ParticleViews<ReadOnly> atoms,
                  VectorView<const int> chosen, VectorView<AtomRecord> records);
void unpack_records(DeviceContext& device, VectorView<const AtomRecord> records, Index first_atom,
                    ParticleViews<Writable> atoms);

/// An atom in some periodic copy of the box. With these, a rank needs no ghosts of its own atoms.
struct alignas(8) Image {
  int atom;
  std::int8_t shift[3];
  std::uint8_t type;

  KOKKOS_INLINE_FUNCTION Vec3 offset(Vec3 box) const {
    return {shift[0] * box.x, shift[1] * box.y, shift[2] * box.z};
  }
  KOKKOS_INLINE_FUNCTION Vec3 position(const MatrixView<const double>& positions, Vec3 box) const {
    return load(positions, atom) + offset(box);
  }
};

}  // namespace runnel::md::internal
