#include "runnel/core/trace/trace.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace runnel::internal {

int Trace::add_track(std::string name) {
  tracks_.push_back(std::move(name));
  return static_cast<int>(tracks_.size());
}

void Trace::add_span(int track, std::string name, std::string phase, double begin, double end) {
  spans_.push_back({track, std::move(name), std::move(phase), begin, end});
}

std::vector<TaskSpan> Trace::spans_since(double time) const {
  std::vector<TaskSpan> recent;
  for (const Span& span : spans_) {
    if (span.end > time)
      recent.push_back({tracks_[span.track - 1], span.name, span.begin, span.end, span.phase});
  }
  return recent;
}

std::string Trace::to_json(int rank) const {
  using nlohmann::json;
  const int process = rank + 1;  // Perfetto keeps 0 for the kernel's idle task.
  const auto label = [&](const char* kind, std::size_t track, const std::string& name) {
    return json{
        {"ph", "M"}, {"name", kind}, {"pid", process}, {"tid", track}, {"args", {{"name", name}}}};
  };
  json events = json::array({label("process_name", 0, "rank " + std::to_string(rank))});
  for (std::size_t track = 0; track < tracks_.size(); ++track) {
    events.push_back(label("thread_name", track + 1, tracks_[track]));
  }

  // Spans on a track may not cross, so a message posted early is drawn from its predecessor's end.
  // Eighths of a microsecond are exact both in binary and in nanoseconds.
  const auto microseconds = [](double seconds) { return std::round(seconds * 8e6) / 8; };
  std::vector<double> track_end(tracks_.size() + 1, 0);
  for (const Span& span : spans_) {
    double& end = track_end[span.track];
    const double begin = std::max(end, microseconds(span.begin));
    end = std::max(begin, microseconds(span.end));
    events.push_back({{"ph", "X"},
                      {"name", span.name},
                      {"cat", span.phase},
                      {"pid", process},
                      {"tid", span.track},
                      {"ts", begin},
                      {"dur", end - begin}});
  }
  return json{{"traceEvents", events}}.dump(-1, ' ', false, json::error_handler_t::replace);
}

}  // namespace runnel::internal
