#pragma once

#include <map>
#include <optional>
#include <string>

#include "runnel/backends/peer_memory.hpp"

namespace runnel::internal {

/// The device memory that this process shows to its peers. A sender copies a chunk into its own
/// window, and the receiver copies it out. Opening a peer's memory takes milliseconds, so exporting
/// one window serves every buffer better than exporting each.
class Window {
 public:
  /// Both are made on first use, and throw EnvironmentError if that fails.
  static Window& own();
  static std::byte* of_peer(const std::string& handle);

  const std::string& handle() const { return memory_.handle; }
  std::byte* data() const { return memory_.data; }
  /// Small enough for a few messages to be in flight, each with a few chunks.
  std::size_t chunk_bytes() const { return bytes_ / 8; }

  /// The offset of that much room, if there is any.
  std::optional<std::size_t> take(std::size_t bytes);
  void release(std::size_t offset) { taken_.erase(offset); }

 private:
  Window();

  std::size_t bytes_;
  backend::ExportedMemory memory_;
  std::map<std::size_t, std::size_t> taken_;  ///< The end of each part, by its offset.
};

}  // namespace runnel::internal
