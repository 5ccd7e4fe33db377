// The Views that bodies receive.
#pragma once

#include "runnel/backends/kokkos.hpp"
#include "runnel/core/buffer.hpp"

namespace runnel {

namespace internal {

template <class T, int Rank, Memory Where>
using View =
    Kokkos::View<std::conditional_t<Rank == 1, T*, T**>, Kokkos::LayoutLeft,
                 std::conditional_t<Where == Memory::device, DeviceSpace, Kokkos::HostSpace>,
                 Kokkos::MemoryUnmanaged>;

/// The View with const elements. A parameter of this type also takes the writable one.
template <class Writable>
using ConstLike = Kokkos::View<typename Writable::const_data_type, Kokkos::LayoutLeft,
                               typename Writable::memory_space, Kokkos::MemoryUnmanaged>;

}  // namespace internal

template <class T>
using VectorView = Kokkos::View<T*, Kokkos::LayoutLeft, DeviceSpace, Kokkos::MemoryUnmanaged>;
template <class T>
using MatrixView = Kokkos::View<T**, Kokkos::LayoutLeft, DeviceSpace, Kokkos::MemoryUnmanaged>;
template <class T>
using HostVectorView = internal::View<T, 1, Memory::host>;
template <class T>
using HostMatrixView =
    Kokkos::View<T**, Kokkos::LayoutLeft, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

/// A View's extents as signed numbers.
template <class View>
KOKKOS_INLINE_FUNCTION Index rows_of(const View& view) {
  return static_cast<Index>(view.extent(0));
}

template <class View>
KOKKOS_INLINE_FUNCTION Index columns_of(const View& view) {
  return static_cast<Index>(view.extent(1));
}

template <class View>
View block_of(const View& view, Range rows, Range columns) {
  return Kokkos::subview(view, Kokkos::make_pair(rows.begin, rows.end),
                         Kokkos::make_pair(columns.begin, columns.end));
}

namespace internal {

template <class T, int Rank, Memory Where>
View<T, Rank, Where> view_of(const Access<T, Rank, Where>& access) {
  const Region& region = access.region;
  T* data = reinterpret_cast<T*>(region.data());
  const Index rows = region.area.rows.size();
  if constexpr (Rank == 1) {
    return View<T, 1, Where>(data, rows);
  } else {
    // Kokkos has no constructor that takes a leading dimension, but a subview keeps one.
    const Index columns = region.area.columns.size();
    return block_of(View<T, 2, Where>(data, region.storage->stride, columns), {0, rows},
                    {0, columns});
  }
}

}  // namespace internal
}  // namespace runnel
