#pragma once

#include "runnel/core/comm/transport/channel.hpp"
#include "runnel/core/engine/queue.hpp"

namespace runnel::internal {

/// Tasks that post messages on a channel of their own. They are posted strictly in the order of
/// submission, which is what makes them match on every rank; several may be in flight.
class CommQueue final : public Queue {
 public:
  CommQueue(std::string name, Trace* trace, MPI_Comm communicator, const RuntimeOptions& options,
            Copier& copier);

  void poll() override;
  bool outlived_by_its_work() const override { return !posted_.empty(); }

  const Channel& channel() const { return channel_; }
  void send_receipts() { channel_.send_receipts(); }
  CommContext& context() { return context_; }

 private:
  struct Posted {
    Operations operations;
    double begin;
  };

  bool allows_start(const Dependency& need) const override;
  void start(Task& task) override;
  /// Of the task at that place among the posted ones. Returns whether it is complete.
  bool advance(std::size_t place);

  Channel channel_;
  CommContext context_{channel_};
  std::deque<Posted> posted_;
  std::size_t turn_ = 0;
  Stopwatch in_flight_;
};

}  // namespace runnel::internal
