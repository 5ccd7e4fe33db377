// Finding an atom by its place in the System, as terms and rigid clusters name it.
#pragma once

#include "runnel/md/domain/device_box.hpp"
#include "runnel/md/domain/particles.hpp"

namespace runnel::md::internal {

/// What a kernel sees of this rank's atoms and ghosts.
struct Locator {
  static constexpr int absent = -1;

  VectorView<const int> rows;
  MatrixView<const double> positions;
  VectorView<const Tag> tags;
  VectorView<const double> charges;
  VectorView<const DeviceBox> box;

  /// The map keeps the rows of atoms that have left, so the row's tag has the last word.
  KOKKOS_INLINE_FUNCTION int row_of(int id) const {
    const int row = rows(id);
    return row < rows_of(tags) && tags(row).id == id ? row : absent;
  }
};

class RowMap {
 public:
  /// A system without molecules needs none, and has a size of 0.
  RowMap(Runtime& runtime, DeviceLane& lane, Index size)
      : rows_(runtime.vector<int>("rows by id", size)) {
    if (size > 0) lane.fill(rows_, 0);
  }

  /// Call it whenever the atoms have been sorted.
  void update(DeviceLane& lane, const Particles& particles) {
    if (rows_.size() == 0) return;
    lane.submit("map rows", map_rows, in(particles.tags.slice(particles.all_rows())), inout(rows_));
  }

  auto locator(const Particles& particles, const Vector<DeviceBox>& box) const {
    return bundle<Locator>(in(rows_), in(particles.positions.slice(particles.all_rows())),
                           in(particles.tags.slice(particles.all_rows())), in(particles.charges),
                           in(box));
  }

  static void map_rows(DeviceContext& device, VectorView<const Tag> tags, VectorView<int> rows) {
    device.for_each(
        "map rows", rows_of(tags),
        KOKKOS_LAMBDA(Index row) { rows(tags(row).id) = static_cast<int>(row); });
  }

 private:
  Vector<int> rows_;
};

/// A Locator as a task's argument.
using LocatorArgument = decltype(std::declval<RowMap>().locator(std::declval<Particles>(), {}));

}  // namespace runnel::md::internal
