// The bytes of a message, which may be the columns of a block with gaps between them.
#pragma once

#include <cstddef>

#include "runnel/core/engine/regions.hpp"

namespace runnel::internal {

struct Layout {
  Memory memory = Memory::host;
  std::size_t run_bytes = 0;  ///< Of each column. Zero if there are no gaps.
  std::size_t pitch = 0;      ///< The distance between runs.
  std::size_t skipped = 0;    ///< The bytes of the first run that lie before the message.
};

struct Span {
  std::byte* data;
  std::size_t bytes;
  Layout layout;

  bool on_device() const { return layout.memory == Memory::device; }
  bool contiguous() const { return first_run_bytes() == bytes; }

  std::size_t first_run_bytes() const {
    return layout.run_bytes == 0 ? bytes : smaller(bytes, layout.run_bytes - layout.skipped);
  }

  /// Offsets count the message's own bytes, and not the gaps.
  Span part(std::size_t offset, std::size_t count) const {
    if (layout.run_bytes == 0) return {data + offset, count, layout};
    const std::size_t runs = (layout.skipped + offset) / layout.run_bytes;
    const std::size_t skipped = (layout.skipped + offset) % layout.run_bytes;
    return {data - layout.skipped + runs * layout.pitch + skipped,
            count,
            {layout.memory, layout.run_bytes, layout.pitch, skipped}};
  }

  Span from(std::size_t offset) const { return part(offset, bytes - offset); }
};

}  // namespace runnel::internal
