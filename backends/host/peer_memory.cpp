// An anonymous file, which peers reach through /proc. A killed job so leaves nothing behind.
#include "runnel/backends/peer_memory.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "runnel/support/error.hpp"

namespace runnel::backend {
namespace {

void require(bool succeeded, const char* action) {
  if (!succeeded) throw EnvironmentError(fmt::format("{} failed: {}", action, strerror(errno)));
}

std::byte* map_whole(int file, int protection) {
  void* data = mmap(nullptr, lseek(file, 0, SEEK_END), protection, MAP_SHARED, file, 0);
  require(data != MAP_FAILED, "mapping shared memory");
  return static_cast<std::byte*>(data);
}

}  // namespace

ExportedMemory export_memory(std::size_t bytes) {
  const int file = memfd_create("runnel", MFD_CLOEXEC);
  require(file >= 0 && ftruncate(file, static_cast<off_t>(bytes)) == 0, "exporting shared memory");
  return {map_whole(file, PROT_READ | PROT_WRITE), fmt::format("/proc/{}/fd/{}", getpid(), file)};
}

std::byte* open_peer_memory(const std::string& handle) {
  const int file = open(handle.c_str(), O_RDONLY | O_CLOEXEC);
  require(file >= 0, "opening a peer's shared memory");
  std::byte* data = map_whole(file, PROT_READ);
  close(file);
  return data;
}

}  // namespace runnel::backend
