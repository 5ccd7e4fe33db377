#pragma once

#include <optional>

#include "runnel/core/comm/process_grid.hpp"
#include "runnel/core/runtime_views.hpp"

namespace runnel {

/// A comm lane among some of a grid's ranks. Among one rank there is none, and a collective has
/// nothing to do. Empty regions are empty on both sides, and are not sent.
class Ranks {
 public:
  Ranks() = default;
  explicit Ranks(CommLane lane) : lane_(std::move(lane)) {}

  template <class Buffer>
  void broadcast(std::string_view name, const Buffer& buffer, int root) {
    if (!lane_ || buffer.size() == 0) return;
    if (lane_->rank() == root) return lane_->submit(name, Broadcast{root}, in(buffer));
    lane_->submit(name, Broadcast{root}, out(buffer));
  }

  template <class Buffer>
  void all_reduce(std::string_view name, const Buffer& buffer,
                  Reduction reduction = Reduction::sum) {
    if (lane_ && buffer.size() > 0) lane_->submit(name, AllReduce{reduction}, inout(buffer));
  }

  /// Each rank has filled its own column of the matrix, and gets the others.
  template <class Buffer>
  void all_gather(std::string_view name, const Buffer& columns) {
    if (!lane_ || columns.size() == 0) return;
    lane_->submit(name, AllGather{}, in(columns.column(lane_->rank())), inout(columns));
  }

  template <class Buffer>
  void send(std::string_view name, const Buffer& buffer, int to) {
    if (buffer.size() > 0) submit(name, Send{to}, in(buffer));
  }

  template <class Buffer>
  void receive(std::string_view name, const Buffer& buffer, int from) {
    if (buffer.size() > 0) submit(name, Receive{from}, out(buffer));
  }

  /// Any other comm task. Like `send` and `receive`, it throws UsageError among one rank.
  template <class... Arguments>
  void submit(std::string_view name, const Arguments&... arguments) {
    if (!lane_) throw UsageError("'" + std::string(name) + "' has no other rank to talk to");
    lane_->submit(name, arguments...);
  }

  /// Among one rank it is that of host memory.
  Route route_to(int peer) const { return lane_ ? lane_->route_to(peer).route : Route::host; }

  CommStatistics statistics() const { return lane_ ? lane_->statistics() : CommStatistics(); }

 private:
  std::optional<CommLane> lane_;
};

struct GridLanes {
  Ranks all;
  Ranks row;
  Ranks column;
  Ranks second_column;  ///< For messages that must not queue ahead of those on `column`.
};

}  // namespace runnel
