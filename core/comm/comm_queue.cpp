#include "runnel/core/comm/comm_queue.hpp"

#include <fmt/core.h>

namespace runnel::internal {

CommQueue::CommQueue(std::string name, Trace* trace, MPI_Comm communicator,
                     const RuntimeOptions& options, Copier& copier)
    : Queue(LaneKind::comm, std::move(name), trace), channel_(communicator, options, copier) {}

bool CommQueue::allows_start(const Dependency& need) const {
  return need.sequence <= need.queue->finished();
}

void CommQueue::start(Task& task) {
  if (posted_.empty()) in_flight_ = Stopwatch();
  posted_.push_back({{}, now()});
  context_.posted_ = &posted_.back().operations;
  take_body(task)();
}

void CommQueue::poll() {
  if (posted_.empty()) return;
  for (; !posted_.empty() && advance(0); posted_.pop_front()) {
    finish_next(posted_.front().begin, now());
  }
  if (posted_.empty()) channel_.statistics.seconds_in_flight += in_flight_.seconds();

  // Thousands can be in flight, so those far from the front take turns.
  constexpr std::size_t near_the_front = 4;
  for (std::size_t place = 1; place < std::min(near_the_front, posted_.size()); ++place) {
    advance(place);
  }
  if (posted_.size() > near_the_front) {
    advance(near_the_front + turn_++ % (posted_.size() - near_the_front));
  }
}

bool CommQueue::advance(std::size_t place) {
  try {
    return posted_[place].operations.advance();
  } catch (const Error& error) {
    throw TaskError(error.exit_code(),
                    fmt::format("task '{}' on lane '{}' failed: {}",
                                task(finished() + 1 + place).name, name(), error.what()));
  }
}

}  // namespace runnel::internal
