// The part of each lane that does not depend on a task's types.
#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "runnel/core/comm/bodies.hpp"
#include "runnel/core/engine/regions.hpp"
#include "runnel/core/trace/timestamps.hpp"
#include "runnel/core/trace/trace.hpp"

namespace runnel {

class DeviceContext;

namespace internal {

/// Copies of a handle submit to the same lane.
class LaneHandle {
 public:
  LaneHandle(std::shared_ptr<Engine> engine, Queue& queue);

  const std::string& name() const;

 protected:
  void enqueue(const TaskLabel& label, const std::vector<Use>& uses, std::function<void()> body);
  /// An empty list for the next task, which keeps its memory from the last.
  std::vector<Use>& no_uses();
  const std::shared_ptr<Engine>& engine() const { return engine_; }
  /// Throws unless the runtime is usable.
  Queue& queue() const;
  void set_phase(std::string_view phase) { phase_ = phase; }

 private:
  std::shared_ptr<Engine> engine_;
  Queue* queue_;
  std::string phase_;
  std::vector<Use> uses_;
};

class DeviceHandle : public LaneHandle {
 public:
  using LaneHandle::LaneHandle;

 protected:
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

class CommHandle : public LaneHandle {
 public:
  using LaneHandle::LaneHandle;

  int rank() const { return context().rank(); }
  int ranks() const { return context().ranks(); }
  RouteChoice route_to(int peer) const;
  /// Of the tasks posted so far.
  CommStatistics statistics() const;

 protected:
  friend struct AsMessages;

  CommContext& context() const;
  Layout layout_of(const Region& region) const;
};

}  // namespace internal
}  // namespace runnel
