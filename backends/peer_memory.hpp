// Device memory that other processes on the node can open. On the host it is shared memory.
#pragma once

#include <cstddef>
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

}  // namespace runnel::backend
