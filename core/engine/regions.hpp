// Dependencies between tasks, inferred from the rectangles that they read and write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "runnel/support/index.hpp"

namespace runnel {

enum class Memory { device, host };

namespace internal {

class Engine;
class Queue;

/// A task's place in its lane, counted from 1.
using Sequence = std::uint64_t;

struct Rectangle {
  Range rows;
  Range columns;

  bool empty() const { return rows.empty() || columns.empty(); }
  bool overlaps(const Rectangle& other) const;
  bool contains(const Rectangle& other) const;
};

enum class Mode { in, out, inout };

/// Lanes are ordered, so one of these for each lane is all that a task needs to wait for.
struct Dependency {
  Queue* queue;
  Sequence sequence;
};

/// The uses of one buffer that a later task could still have to wait for.
class LiveUses {
 public:
  /// Adds the unfinished tasks that conflict with the use to `needs`.
  void find_conflicts(const Rectangle& area, Mode mode, std::vector<Dependency>& needs) const;
  /// Records a use, and forgets those that have finished or that it makes redundant.
  void add(const Rectangle& area, Mode mode, Dependency task);
  bool all_finished() const;

 private:
  struct Record {
    Rectangle area;
    Mode mode;
    Dependency task;
  };
  std::vector<Record> records_;
};

struct Shape {
  std::string name;
  Memory memory;
  std::size_t element_bytes;
  Index rows;
  Index columns;
};

struct Allocation {
  std::shared_ptr<void> owner;
  std::size_t bytes = 0;  ///< Zero for memory that the caller owns.
};

/// The memory behind a buffer, column-major.
struct Storage {
  std::string name;
  Memory memory = Memory::device;
  std::byte* data = nullptr;
  std::size_t element_bytes = 1;
  Index stride = 1;
  Allocation allocation;
  std::uint64_t engine_id = 0;
  LiveUses uses;
};

/// A rectangle of a buffer, without its element type.
struct Region {
  std::shared_ptr<Storage> storage;
  Rectangle area;

  /// Counted from this region's corner. Throws UsageError for what lies outside it.
  Region part(Range rows, Range columns) const;
  /// Throws UsageError for a buffer that was never allocated.
  Storage& checked_storage() const;
  std::byte* data() const;
  std::size_t column_bytes() const;
  std::size_t bytes() const;
  bool contiguous() const;
};

struct Use {
  Storage* storage;
  Rectangle area;
  Mode mode;

  /// Whether every task that conflicts with the earlier use also conflicts with this one.
  bool supersedes(const Use& earlier) const;
};

}  // namespace internal
}  // namespace runnel
