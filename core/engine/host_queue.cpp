#include "runnel/core/engine/host_queue.hpp"

namespace runnel::internal {

HostQueue::HostQueue(std::string name, Trace* trace)
    : Queue(LaneKind::host, std::move(name), trace), worker_([this] { work(); }) {}

HostQueue::~HostQueue() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  worker_.join();
}

bool HostQueue::allows_start(const Dependency& need) const {
  return need.queue == this || need.sequence <= need.queue->finished();
}

void HostQueue::start(Task& task) {
  {
    const std::lock_guard lock(mutex_);
    ready_.push_back(take_body(task));
  }
  wake_.notify_one();
}

void HostQueue::poll() {
  if (finished() == started()) return;
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  for (const Span& span : done_) finish_next(span.begin, span.end);
  done_.clear();
}

void HostQueue::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || !ready_.empty(); });
    if (stopping_) return;
    auto body = std::move(ready_.front());
    ready_.pop_front();
    lock.unlock();
    const double begin = now();
    try {
      body();
    } catch (...) {
      lock.lock();
      failure_ = std::current_exception();
      return;
    }
    body = nullptr;
    lock.lock();
    done_.push_back({begin, now()});
  }
}

}  // namespace runnel::internal
