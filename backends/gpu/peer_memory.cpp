#include "runnel/backends/peer_memory.hpp"

#include "runnel/backends/gpu/api.hpp"

namespace runnel::backend {

using Handle = RUNNEL_GPU(IpcMemHandle_t);

ExportedMemory export_memory(std::size_t bytes) {
  void* data = nullptr;
  RUNNEL_GPU_CALL(Malloc, &data, bytes);
  Handle handle{};
  const gpu::Status status = RUNNEL_GPU(IpcGetMemHandle)(&handle, data);
  if (status != RUNNEL_GPU(Success)) static_cast<void>(RUNNEL_GPU(Free)(data));
  gpu::check(status, "exporting device memory");
  return {static_cast<std::byte*>(data), {reinterpret_cast<const char*>(&handle), sizeof handle}};
}

std::byte* open_peer_memory(const std::string& handle) {
  Handle native{};
  handle.copy(reinterpret_cast<char*>(&native), sizeof native);
  void* data = nullptr;
  gpu::check(RUNNEL_GPU(IpcOpenMemHandle)(&data, native, RUNNEL_GPU(IpcMemLazyEnablePeerAccess)),
             "opening a peer's device memory");
  return static_cast<std::byte*>(data);
}

}  // namespace runnel::backend
