#include "runnel/core/comm/comm_queue.hpp"

#include <fmt/core.h>

namespace runnel::internal {
namespace {

MPI_Comm duplicate(MPI_Comm communicator) {
  MPI_Comm copy = MPI_COMM_NULL;
  check_mpi(MPI_Comm_dup(communicator, &copy), "MPI_Comm_dup");
  MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN);
  return copy;
}

}  // namespace

CommQueue::CommQueue(std::string name, Trace* trace, MPI_Comm communicator, std::size_t chunk_bytes)
    : Queue(LaneKind::comm, std::move(name), trace),
      context_(duplicate(communicator), chunk_bytes) {}

CommQueue::~CommQueue() {
  int finalized = 0;
  MPI_Finalized(&finalized);
  if (finalized == 0) MPI_Comm_free(&context_.communicator_);
}

bool CommQueue::has_ranks_of(MPI_Comm communicator) const {
  int relation = MPI_UNEQUAL;
  MPI_Comm_compare(context_.communicator_, communicator, &relation);
  return relation == MPI_CONGRUENT;
}

bool CommQueue::allows_start(const Dependency& need) const {
  return need.sequence <= need.queue->finished();
}

void CommQueue::start(Task& task) {
  if (posted_.empty()) in_flight_ = Stopwatch();
  posted_.push_back({{}, now()});
  context_.requests_ = &posted_.back().requests;
  take_body(task)();
}

void CommQueue::poll() {
  if (posted_.empty()) return;
  try {
    for (; !posted_.empty() && complete(posted_.front().requests); posted_.pop_front()) {
      finish_next(posted_.front().begin, now());
    }
  } catch (const Error& error) {
    throw TaskError(error.exit_code(),
                    fmt::format("task '{}' on lane '{}' failed: {}", task(finished() + 1).name,
                                name(), error.what()));
  }
  if (posted_.empty()) context_.statistics_.seconds_in_flight += in_flight_.seconds();
}

// One request at a time, so that a wrong size is reported even if later chunks never come.
bool CommQueue::complete(Requests& requests) {
  for (std::size_t i = 0; i < requests.handles.size(); ++i) {
    if (requests.handles[i] == MPI_REQUEST_NULL) continue;
    int done = 0;
    MPI_Status status{};
    check_mpi(MPI_Test(&requests.handles[i], &done, &status), "a message");
    if (done == 0) return false;
    if (requests.bytes_expected[i] < 0) continue;
    int received = 0;
    MPI_Get_count(&status, MPI_BYTE, &received);
    if (received != requests.bytes_expected[i]) {
      throw UsageError(fmt::format("rank {} sent {} bytes where {} were expected",
                                   status.MPI_SOURCE, received, requests.bytes_expected[i]));
    }
  }
  return true;
}

}  // namespace runnel::internal
