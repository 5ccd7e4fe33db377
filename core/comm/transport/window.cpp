#include "runnel/core/comm/transport/window.hpp"

#include <algorithm>

#include "runnel/backends/devices.hpp"
#include "runnel/support/index.hpp"

namespace runnel::internal {
namespace {

std::size_t window_bytes() {
  std::size_t bytes = 32 << 20;
  while (bytes < 256 << 20 && 2 * bytes <= backend::free_device_bytes() / 200) bytes *= 2;
  return bytes;
}

}  // namespace

Window::Window() : bytes_(window_bytes()), memory_(backend::export_memory(bytes_)) {}

Window& Window::own() {
  static Window window;
  return window;
}

std::byte* Window::of_peer(const std::string& handle) {
  static std::map<std::string, std::byte*> opened;
  std::byte*& data = opened[handle];
  if (data == nullptr) data = backend::open_peer_memory(handle);
  return data;
}

std::optional<std::size_t> Window::take(std::size_t bytes) {
  constexpr std::size_t alignment = 512;
  bytes = round_up(bytes, alignment);
  std::size_t offset = 0;
  for (const auto& [begin, end] : taken_) {
    if (offset + bytes <= begin) break;
    offset = end;
  }
  if (offset + bytes > bytes_) return std::nullopt;
  taken_[offset] = offset + bytes;
  return offset;
}

}  // namespace runnel::internal
