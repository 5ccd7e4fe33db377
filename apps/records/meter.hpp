// What the GPUs drew, and how fast they ran, during the timed part of a run.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "runnel/backends/sensors.hpp"
#include "runnel/support/stopwatch.hpp"

namespace runnel::apps {

struct TimedReading {
  double time;
  backend::Reading reading;
};

struct Interval {
  double begin;
  double end;
};

/// Mean power and clocks, the highest temperature, and all throttling. It has no power unless an
/// interval is long enough for the sensors to follow, and no running total of joules.
backend::Reading usage_during(const std::vector<TimedReading>& readings,
                              const std::vector<Interval>& intervals);

/// Reads a GPU's sensors on a thread of its own. Without sensors it does nothing.
class Meter {
 public:
  explicit Meter(std::unique_ptr<backend::Sensors> sensors = nullptr);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  /// Empty without sensors.
  std::string source() const { return sensors_ ? sensors_->source() : ""; }
  /// Call it as a timed part ends. It takes no time.
  void worked_for(double seconds);
  /// The usage during the timed parts since the last call.
  backend::Reading take();

 private:
  void keep_reading();

  std::unique_ptr<backend::Sensors> sensors_;
  Stopwatch clock_;
  std::vector<Interval> intervals_;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<TimedReading> readings_;
  int thinning_ = 1;  ///< A long run is read less often.
  bool stopping_ = false;
  std::thread reader_;
};

}  // namespace runnel::apps
