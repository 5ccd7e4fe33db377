#pragma once

#include <memory>

#include "runnel/backends/streams.hpp"
#include "runnel/core/engine/queue.hpp"

namespace runnel {

class DeviceContext;

namespace internal {

/// Tasks on one stream. They wait for other streams through events, never through the host.
class DeviceQueue final : public Queue {
 public:
  DeviceQueue(std::string name, Trace* trace, backend::Streams& streams, bool high_priority);

  void poll() override;
  void expect(Sequence sequence) override;

  backend::Stream& stream() { return *stream_; }
  std::unique_ptr<backend::Event> make_timed_event() { return streams_.make_event(true); }
  DeviceContext& context() { return *context_; }
  void set_context(std::shared_ptr<DeviceContext> context) { context_ = std::move(context); }

 private:
  /// An event that fires when every task up to `sequence` has finished.
  struct Marker {
    Sequence sequence;
    std::unique_ptr<backend::Event> end;
    std::unique_ptr<backend::Event> begin;  ///< Only when tracing.
  };

  bool allows_start(const Dependency& need) const override;
  void start(Task& task) override;
  std::unique_ptr<backend::Event> record_event();
  backend::Event& event_after(Sequence sequence);
  void retire(Marker& marker);

  backend::Streams& streams_;
  std::unique_ptr<backend::Stream> stream_;
  std::shared_ptr<DeviceContext> context_;
  std::deque<Marker> markers_;
  std::vector<std::unique_ptr<backend::Event>> spare_events_;

  // Devices give intervals in single precision, so each is measured from the previous task's end.
  std::unique_ptr<backend::Event> latest_event_;
  double latest_time_ = 0;
};

}  // namespace internal
}  // namespace runnel
