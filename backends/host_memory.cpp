#include <sys/mman.h>

#include <memory>

#include "runnel/backends/devices.hpp"
#include "runnel/support/memory.hpp"

namespace runnel::backend {

void prefer_huge_pages(void* memory, std::size_t bytes) {
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (std::align(huge_page, huge_page, memory, bytes) != nullptr) {
    madvise(memory, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  }
}

std::size_t free_host_bytes() { return spare_memory(); }

}  // namespace runnel::backend
