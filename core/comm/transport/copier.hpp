#pragma once

#include <array>
#include <map>

#include "runnel/backends/streams.hpp"
#include "runnel/core/comm/transport/combine.hpp"
#include "runnel/core/comm/transport/operation.hpp"

namespace runnel::internal {

/// The copies, sums and scratch memory of all a runtime's comm lanes. Work is given to its streams
/// only when it is ready, so the lanes can share them without holding each other up.
class Copier {
 public:
  /// A stream for each, since a card can copy in both directions at once.
  enum Direction { outgoing, incoming };

  /// Memory that returns to the copier when its last owner is gone. On the host it is pinned.
  struct Scratch {
    std::shared_ptr<void> owner;
    Span span{};
  };

  explicit Copier(backend::Streams& streams);

  Scratch scratch(Memory memory, std::size_t bytes);

  // Within host memory these are done at once, and give null.
  std::unique_ptr<Operation> copy(Direction direction, const Span& from, const Span& to);
  std::unique_ptr<Operation> combine(const Combination& combination, Memory where);

 private:
  class AwaitEvent;

  backend::Streams& streams_;
  std::array<std::unique_ptr<backend::Stream>, 2> stream_;
  std::shared_ptr<DeviceContext> context_;
  std::vector<std::unique_ptr<backend::Event>> spare_events_;
  /// By memory and capacity. One with no other owner is free.
  std::map<std::pair<Memory, std::size_t>, std::vector<std::shared_ptr<void>>> scratch_;
};

}  // namespace runnel::internal
