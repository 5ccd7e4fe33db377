#pragma once

#include <deque>
#include <map>
#include <optional>

#include "runnel/core/engine/lane_handles.hpp"

namespace runnel::internal {

/// A comm lane's pinned memory, for regions that MPI cannot take as they are. An MPI that claims
/// to take device pointers often crashes on them.
///
/// Stand-ins are ordinary buffers, so reusing one is ordered by the ordinary dependencies.
class Staging {
 public:
  Staging(std::shared_ptr<Engine> engine, std::string lane_name);

  Region stage(const Region& region, Mode mode, std::vector<Staged>& staged);
  void unstage(const std::vector<Staged>& staged);

 private:
  Region next_stand_in(std::size_t bytes, const std::vector<Staged>& taken);
  DeviceHandle& copy_lane(std::optional<DeviceHandle>& lane, const char* suffix);

  std::shared_ptr<Engine> engine_;
  std::string lane_name_;
  /// By capacity, a power of two; the least recently used first.
  std::map<std::size_t, std::deque<Region>> stand_ins_;
  // Two lanes, so that a copy which awaits a message holds up none that prepares one.
  std::optional<DeviceHandle> outgoing_;
  std::optional<DeviceHandle> incoming_;
};

}  // namespace runnel::internal
