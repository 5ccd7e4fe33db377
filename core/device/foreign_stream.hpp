#pragma once

#include "runnel/backends/foreign_stream.hpp"
#include "runnel/core/device/device_context.hpp"

namespace runnel {

/// For a library that keeps a stream of its own, as OpenACC does for each queue. What `launch()`
/// gives to that stream becomes part of the task: it runs after the lane's earlier work, and before
/// its later work. In a host build, `launch` must finish its work before it returns.
template <class Launch>
void run_in_stream(DeviceContext& device, void* native_stream, const Launch& launch) {
  device.call_library([&](void* lanes_stream) {
    backend::make_stream_wait(native_stream, lanes_stream);
    launch();
    backend::make_stream_wait(lanes_stream, native_stream);
  });
}

}  // namespace runnel
