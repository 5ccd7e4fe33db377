// Buffers, and the declarations of how a task uses them.
#pragma once

#include <tuple>
#include <type_traits>
#include <utility>

#include "runnel/core/engine/regions.hpp"
#include "runnel/support/error.hpp"

namespace runnel {

/// A handle to a vector, a column-major matrix, or a part of one. Copies share the memory, which
/// lives until the last handle is gone and the last task that uses it has finished.
template <class T, int Rank, Memory Where>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>, "buffers are copied and sent as bytes");

 public:
  Buffer() = default;
  explicit Buffer(internal::Region region) : region_(std::move(region)) {}

  Index rows() const { return region_.area.rows.size(); }
  Index columns() const { return region_.area.columns.size(); }
  Index size() const { return rows() * columns(); }
  /// The distance between columns, in elements.
  Index stride() const { return region_.checked_storage().stride; }

  /// These rows, of every column.
  Buffer slice(Range rows) const { return Buffer(region_.part(rows, {0, columns()})); }

  Buffer block(Range rows, Range columns) const {
    static_assert(Rank == 2, "a vector has slices, not blocks");
    return Buffer(region_.part(rows, columns));
  }

  Buffer<T, 1, Where> column(Index j) const {
    return Buffer<T, 1, Where>(region_.part({0, rows()}, {j, j + 1}));
  }

  /// For the program itself, after `Runtime::wait` and before the next task that uses the buffer.
  T& operator()(Index i, Index j = 0) const {
    static_assert(Where == Memory::host, "copy a device buffer to the host to look at it");
    return reinterpret_cast<T*>(region_.data())[i + j * stride()];
  }

  const internal::Region& region() const { return region_; }

 private:
  internal::Region region_;
};

template <class T>
using Vector = Buffer<T, 1, Memory::device>;
template <class T>
using Matrix = Buffer<T, 2, Memory::device>;
template <class T>
using HostVector = Buffer<T, 1, Memory::host>;
template <class T>
using HostMatrix = Buffer<T, 2, Memory::host>;

/// A device buffer over a host buffer's pinned memory, which kernels then reach across the bus.
template <class T, int Rank>
Buffer<T, Rank, Memory::device> mapped(const Buffer<T, Rank, Memory::host>& buffer) {
  if (buffer.region().checked_storage().allocation.bytes == 0) {
    throw UsageError("only a host buffer that a runtime allocated is pinned, and can be mapped");
  }
  return Buffer<T, Rank, Memory::device>(buffer.region());
}

/// A task's declared use of a buffer. `T` is const for `in`.
template <class T, int Rank, Memory Where>
struct Access {
  internal::Region region;
  internal::Mode mode;
};

/// The task only reads the buffer.
template <class T, int Rank, Memory Where>
Access<const T, Rank, Where> in(const Buffer<T, Rank, Where>& buffer) {
  return {buffer.region(), internal::Mode::in};
}

/// The task needs none of the buffer's values. What it does not write becomes undefined.
template <class T, int Rank, Memory Where>
Access<T, Rank, Where> out(const Buffer<T, Rank, Where>& buffer) {
  static_assert(!std::is_const_v<T>, "a buffer that wraps a const View can only be read");
  return {buffer.region(), internal::Mode::out};
}

template <class T, int Rank, Memory Where>
Access<T, Rank, Where> inout(const Buffer<T, Rank, Where>& buffer) {
  return {out(buffer).region, internal::Mode::inout};
}

template <class Struct, class... Arguments>
struct Bundle {
  std::tuple<Arguments...> arguments;
};

/// Several arguments of a task, which its body receives as the members of one `Struct`.
template <class Struct, class... Arguments>
Bundle<Struct, Arguments...> bundle(Arguments... arguments) {
  return {{std::move(arguments)...}};
}

}  // namespace runnel
