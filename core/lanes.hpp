// Lanes: where tasks are submitted. A program means what it would if each task ran to its end in
// the order of submission; the choice of lane changes only the speed.
//
// `submit(name, body, arguments...)` later calls `body(context, arguments...)`, with each of
// `in(x)`, `out(x)` and `inout(x)` replaced by a View of x. Other arguments are copied.
#pragma once

#include <vector>

#include "runnel/core/device/device_context.hpp"
#include "runnel/core/device/host_context.hpp"
#include "runnel/core/engine/arguments.hpp"
#include "runnel/core/engine/lane_handles.hpp"

namespace runnel {

class DeviceLane : public internal::DeviceHandle {
 public:
  using DeviceHandle::DeviceHandle;

  /// A handle to the same lane, whose tasks belong to this phase unless they name another.
  DeviceLane in_phase(std::string_view phase) const {
    DeviceLane handle = *this;
    handle.set_phase(phase);
    return handle;
  }

  template <class Body, class... Arguments>
  void submit(const TaskLabel& label, Body body, const Arguments&... arguments) {
    std::vector<internal::Use>& uses = no_uses();
    auto call = internal::bind(body, uses, internal::AsViews<Memory::device>{}, arguments...);
    enqueue(label, uses, [call, &context = context()]() mutable { call(context); });
  }

  /// Between buffers of one shape, each on the device or on the host.
  template <class From, class T, int Rank, Memory Source, Memory Target>
  void copy(const Buffer<From, Rank, Source>& from, const Buffer<T, Rank, Target>& to) {
    static_assert(std::is_same_v<std::remove_const_t<From>, T>, "a copy converts nothing");
    copy_region(from.region(), to.region());
  }

  template <class T, int Rank>
  void fill(const Buffer<T, Rank, Memory::device>& buffer, const std::common_type_t<T>& value);

  /// The time at which the lane gets here, having also waited for these, such as `in(x)`.
  template <class... Accesses>
  Timestamp timestamp(const Accesses&... after) {
    std::vector<internal::Use>& uses = no_uses();
    (internal::declare(uses, after.region, after.mode), ...);
    return stamp(uses);
  }

  /// Copies values, column after column, to the buffer. It waits, so it is for set-up.
  template <class T, int Rank>
  void upload(const std::vector<T>& values, const Buffer<T, Rank, Memory::device>& to) {
    upload_bytes(values.data(), values.size() * sizeof(T), to.region());
  }

  /// Waits for the buffer, and returns its values, column after column.
  template <class T, int Rank>
  std::vector<std::remove_const_t<T>> download(const Buffer<T, Rank, Memory::device>& from) {
    std::vector<std::remove_const_t<T>> values(from.size());
    download_bytes(from.region(), values.data());
    return values;
  }

  /// Waits for the vector, and returns its last value, such as the total of a prefix sum.
  template <class T>
  std::remove_const_t<T> download_last(const Vector<T>& from) {
    return download(from.slice({from.size() - 1, from.size()})).front();
  }
};

/// Its bodies run on the lane's own thread: plain C++ or BLAS, never Kokkos kernels or MPI.
class HostLane : public internal::LaneHandle {
 public:
  using LaneHandle::LaneHandle;

  template <class Body, class... Arguments>
  void submit(const TaskLabel& label, Body body, const Arguments&... arguments) {
    std::vector<internal::Use>& uses = no_uses();
    auto call = internal::bind(body, uses, internal::AsViews<Memory::host>{}, arguments...);
    enqueue(label, uses, [call, context = HostContext()]() mutable { call(context); });
  }
};

/// Its bodies receive a CommContext, and a Message for each region. The lane has a Route to each
/// peer, and tasks are the same on all of them.
class CommLane : public internal::CommHandle {
 public:
  using CommHandle::CommHandle;

  template <class Body, class... Arguments>
  void submit(const TaskLabel& label, Body body, const Arguments&... arguments) {
    std::vector<internal::Use>& uses = no_uses();
    auto call = internal::bind(body, uses, internal::AsMessages{*this}, arguments...);
    enqueue(label, uses, [call, &context = context()]() mutable { call(context); });
  }
};

namespace internal {

template <class View>
void fill_view(DeviceContext& context, View view, typename View::value_type value) {
  const Index rows = rows_of(view);
  const Index gap = View::rank == 2 ? static_cast<Index>(view.stride(1)) - rows : 0;
  context.for_each(
      "fill", static_cast<Index>(view.size()),
      KOKKOS_LAMBDA(Index i) { view.data()[gap == 0 ? i : i + i / rows * gap] = value; });
}

}  // namespace internal

template <class T, int Rank>
void DeviceLane::fill(const Buffer<T, Rank, Memory::device>& buffer,
                      const std::common_type_t<T>& value) {
  submit("fill", internal::fill_view<internal::View<T, Rank, Memory::device>>, out(buffer), value);
}

}  // namespace runnel
