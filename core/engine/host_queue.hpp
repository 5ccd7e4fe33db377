#pragma once

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>

#include "runnel/core/engine/queue.hpp"

namespace runnel::internal {

/// Tasks on a thread of their own.
class HostQueue final : public Queue {
 public:
  HostQueue(std::string name, Trace* trace);
  ~HostQueue() override;

  void poll() override;

 private:
  struct Span {
    double begin;
    double end;
  };

  bool allows_start(const Dependency& need) const override;
  void start(Task& task) override;
  void work();

  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> ready_;
  std::vector<Span> done_;
  std::exception_ptr failure_;
  bool stopping_ = false;
  std::thread worker_;
};

}  // namespace runnel::internal
