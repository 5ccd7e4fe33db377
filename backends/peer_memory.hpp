// Memory for messages: device memory that other processes on the node can open, which on the host
// is shared memory, and host memory to stage through.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

namespace runnel::backend {

struct ExportedMemory {
  std::byte* data;
  std::string handle;
};

// Both throw EnvironmentError. The memory stays until the process ends, since it may not be freed
// while a peer has it open.
ExportedMemory export_memory(std::size_t bytes);
std::byte* open_peer_memory(const std::string& handle);

/// Lets the device copy to and from host memory directly, while the result lives.
std::shared_ptr<void> pin(void* memory, std::size_t bytes);

}  // namespace runnel::backend
