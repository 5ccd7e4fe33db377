// One device vector, indexed by another.
#pragma once

#include "runnel/blocksparse/matrix/structure.hpp"

namespace runnel::blocksparse::internal {

template <class T, class Position>
void pick_elements(DeviceContext& device, VectorView<const T> from, VectorView<const Position> at,
                   VectorView<T> to) {
  device.for_each(
      "pick", rows_of(at), KOKKOS_LAMBDA(Index i) { to(i) = from(at(i)); });
}

template <class T>
void put_elements(DeviceContext& device, VectorView<const T> from, VectorView<const Index> at,
                  VectorView<T> to) {
  device.for_each(
      "put", rows_of(at), KOKKOS_LAMBDA(Index i) { to(at(i)) = from(i); });
}

/// Its element i is from(at(i)).
template <class T, class Position>
Vector<T> picked(Runtime& runtime, const Vector<T>& from, const Vector<Position>& at) {
  auto result = runtime.vector<T>("picked", at.size());
  index_lane(runtime).submit("pick", pick_elements<T, Position>, in(from), in(at), out(result));
  return result;
}

/// Sets each to(at(i)) to from(i).
template <class T>
void put(Runtime& runtime, const Vector<T>& from, const Vector<Index>& at, const Vector<T>& to) {
  index_lane(runtime).submit("put", put_elements<T>, in(from), in(at), inout(to));
}

}  // namespace runnel::blocksparse::internal
