#include "runnel/core/device/device_queue.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runnel/support/error.hpp"

namespace runnel::internal {

DeviceQueue::DeviceQueue(std::string name, Trace* trace, backend::Streams& streams,
                         bool high_priority)
    : Queue(LaneKind::device, std::move(name), trace),
      streams_(streams),
      stream_(streams.make_stream(high_priority)) {
  if (!tracing()) return;
  latest_event_ = record_event();
  while (!latest_event_->fired()) streams_.make_progress();
  latest_time_ = now();
}

bool DeviceQueue::allows_start(const Dependency& need) const {
  const Queue& other = *need.queue;
  return need.sequence <= (other.kind() == LaneKind::device ? other.started() : other.finished());
}

void DeviceQueue::start(Task& task) {
  for (const Dependency& need : task.needs) {
    if (need.queue == this || need.queue->finished() >= need.sequence) continue;
    stream_->wait(static_cast<DeviceQueue*>(need.queue)->event_after(need.sequence));
  }
  auto begin = tracing() ? record_event() : nullptr;
  stream_->run(take_body(task));
  if (streams_.finishes_at_once() && !tracing()) return finish_next();
  if (task.expected || tracing()) markers_.push_back({started(), record_event(), std::move(begin)});
}

void DeviceQueue::expect(Sequence sequence) {
  if (sequence > started()) {
    task(sequence).expected = true;
  } else if (sequence > (markers_.empty() ? finished() : markers_.back().sequence)) {
    markers_.push_back({started(), record_event(), nullptr});
  }
}

backend::Event& DeviceQueue::event_after(Sequence sequence) {
  expect(sequence);
  const auto earlier = [&](const Marker& marker) { return marker.sequence < sequence; };
  return *std::partition_point(markers_.begin(), markers_.end(), earlier)->end;
}

std::unique_ptr<backend::Event> DeviceQueue::record_event() {
  if (spare_events_.empty()) spare_events_.push_back(streams_.make_event(tracing()));
  auto event = std::move(spare_events_.back());
  spare_events_.pop_back();
  stream_->record(*event);
  return event;
}

void DeviceQueue::poll() {
  try {
    for (; !markers_.empty() && markers_.front().end->fired(); markers_.pop_front()) {
      retire(markers_.front());
    }
  } catch (const EnvironmentError& error) {
    throw EnvironmentError(fmt::format("{} (noticed at task '{}' on lane '{}')", error.what(),
                                       task(finished() + 1).name, name()));
  }
}

void DeviceQueue::retire(Marker& marker) {
  if (tracing()) {
    const double begin = latest_time_ + marker.begin->seconds_since(*latest_event_);
    latest_time_ += marker.end->seconds_since(*latest_event_);
    finish_next(begin, latest_time_);
    std::swap(latest_event_, marker.end);
    spare_events_.push_back(std::move(marker.begin));
  }
  while (finished() < marker.sequence) finish_next();
  spare_events_.push_back(std::move(marker.end));
}

}  // namespace runnel::internal
