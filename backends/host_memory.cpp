#include <sys/mman.h>

#include <cstring>
#include <memory>

#include "runnel/backends/devices.hpp"
#include "runnel/backends/streams.hpp"
#include "runnel/support/memory.hpp"

namespace runnel::backend {

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

void copy_on_host(const Copy& copy) {
  for (std::size_t run = 0; run < copy.runs; ++run) {
    std::memcpy(static_cast<std::byte*>(copy.to) + run * copy.to_pitch,
                static_cast<const std::byte*>(copy.from) + run * copy.from_pitch, copy.run_bytes);
  }
}

std::size_t free_host_bytes() { return spare_memory(); }

}  // namespace runnel::backend
