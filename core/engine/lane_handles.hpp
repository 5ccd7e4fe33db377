// The part of each lane that does not depend on a task's types.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runnel/core/comm/messages.hpp"
#include "runnel/core/engine/regions.hpp"
#include "runnel/core/trace/timestamps.hpp"

namespace runnel {

class DeviceContext;

namespace internal {

class Staging;

/// Copies of a handle submit to the same lane.
class LaneHandle {
 public:
  LaneHandle(std::shared_ptr<Engine> engine, Queue& queue);

  const std::string& name() const;

 protected:
  void enqueue(std::string_view name, const std::vector<Use>& uses, std::function<void()> body);
  const std::shared_ptr<Engine>& engine() const { return engine_; }
  /// Throws unless the runtime is usable.
  Queue& queue() const;

 private:
  std::shared_ptr<Engine> engine_;
  Queue* queue_;
};

class DeviceHandle : public LaneHandle {
 public:
  using LaneHandle::LaneHandle;

 protected:
  friend class Staging;

  DeviceContext& context() const;
  Timestamp stamp(const std::vector<Use>& uses);
  void copy_region(const Region& from, const Region& to);
  void upload_bytes(const void* values, std::size_t bytes, const Region& to);
  void download_bytes(const Region& from, void* values);

 private:
  /// A side that is contiguous may have any shape with the right number of bytes.
  void copy_bytes(std::string_view name, const Region& from, const Region& to);
  Region borrow(void* values, std::size_t bytes);
};

/// A region, and the pinned memory that stands in for it in one comm task.
struct Staged {
  Region original;
  Region stand_in;
  Mode mode;
};

class CommHandle : public LaneHandle {
 public:
  CommHandle(const std::shared_ptr<Engine>& engine, Queue& queue);

  int rank() const { return context().rank(); }
  int ranks() const { return context().ranks(); }
  /// Of the tasks posted so far.
  CommStatistics statistics() const;

 protected:
  friend struct AsMessages;

  CommContext& context() const;
  /// The region itself if MPI can take it, and otherwise a stand-in that will hold its values.
  Region stage(const Region& region, Mode mode, std::vector<Staged>& staged);
  /// Copies back the stand-ins that the task wrote.
  void unstage(const std::vector<Staged>& staged);

 private:
  std::shared_ptr<Staging> staging_;
};

}  // namespace internal
}  // namespace runnel
