#pragma once

#include "runnel/core/comm/messages.hpp"
#include "runnel/core/engine/queue.hpp"

namespace runnel::internal {

/// Tasks that post MPI requests on a communicator of their own. They are posted strictly in the
/// order of submission, which is what makes them match on every rank; several may be in flight.
class CommQueue final : public Queue {
 public:
  CommQueue(std::string name, Trace* trace, MPI_Comm communicator, std::size_t chunk_bytes);
  ~CommQueue() override;

  void poll() override;
  bool outlived_by_its_work() const override { return !posted_.empty(); }

  bool has_ranks_of(MPI_Comm communicator) const;
  CommContext& context() { return context_; }
  const CommStatistics& statistics() const { return context_.statistics_; }

 private:
  struct Posted {
    Requests requests;
    double begin;
  };

  bool allows_start(const Dependency& need) const override;
  void start(Task& task) override;
  bool complete(Requests& requests);

  CommContext context_;
  std::deque<Posted> posted_;
  Stopwatch in_flight_;
};

}  // namespace runnel::internal
