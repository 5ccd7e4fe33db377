// The members of Runtime that need Kokkos.
#pragma once

#include "runnel/core/lanes.hpp"
#include "runnel/core/runtime.hpp"

namespace runnel {

inline DeviceLane Runtime::device_lane(const std::string& name, Priority priority) {
  return {engine_, device_queue(name, priority)};
}

inline HostLane Runtime::host_lane(const std::string& name) { return {engine_, host_queue(name)}; }

inline CommLane Runtime::comm_lane(const std::string& name, MPI_Comm communicator) {
  return {engine_, comm_queue(name, communicator)};
}

inline std::optional<CommLane> Runtime::split_comm_lane(const std::string& name,
                                                        MPI_Comm communicator, int group,
                                                        int place) {
  internal::Queue* queue = split_comm_queue(name, communicator, group, place);
  if (queue == nullptr) return std::nullopt;
  return CommLane(engine_, *queue);
}

template <class T>
Vector<T> Runtime::vector_from(const std::string& name, const std::vector<T>& values,
                               DeviceLane& lane) {
  auto buffer = vector<T>(name, static_cast<Index>(values.size()));
  lane.upload(values, buffer);
  return buffer;
}

template <Memory Where, class View>
auto Runtime::wrap_in(const View& view) {
  using T = typename View::value_type;
  using Space = std::conditional_t<Where == Memory::device, ExecutionSpace, Kokkos::HostSpace>;
  constexpr int rank = View::rank;
  static_assert(rank == 1 || rank == 2, "only vectors and matrices can be wrapped");
  static_assert(Kokkos::SpaceAccessibility<Space, typename View::memory_space>::accessible,
                "wrap takes a View in device memory, and wrap_host one in host memory");
  const std::string name = view.label().empty() ? "wrapped View" : view.label();
  if (rows_of(view) > 1 && view.stride(0) != 1) {
    throw UsageError("cannot wrap '" + name + "': its columns must be contiguous (LayoutLeft)");
  }
  const Index stride = columns_of(view) > 1 ? static_cast<Index>(view.stride(1)) : rows_of(view);
  Kokkos::fence();  // Lanes do not wait for what the caller launched elsewhere.
  return Buffer<T, rank, Where>(wrap_memory(
      {name, Where, sizeof(T), rows_of(view), columns_of(view)},
      const_cast<std::remove_const_t<T>*>(view.data()), stride, std::make_shared<View>(view)));
}

template <class View>
auto Runtime::wrap(const View& view) {
  return wrap_in<Memory::device>(view);
}

template <class View>
auto Runtime::wrap_host(const View& view) {
  return wrap_in<Memory::host>(view);
}

}  // namespace runnel
