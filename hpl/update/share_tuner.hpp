#pragma once

#include <algorithm>
#include <atomic>

namespace runnel::hpl::internal {

/// Finds the share of the update that keeps the CPU busy for most of the time, but never last.
class ShareTuner {
 public:
  /// From the host lane, after each GEMM.
  void observe(double flops, double seconds) {
    flops_ += flops;
    seconds_ += seconds;
    if (seconds_ > 0) cpu_rate_ = flops_ / seconds_;
  }

  /// For a factorisation that is advancing at so many flops a second.
  double cpu_share(double overall_rate) const {
    constexpr double busy_for = 0.6;
    // A smaller share is a thin GEMM that costs more, in reading and copying L, than it takes over.
    constexpr double least_worthwhile = 0.02;
    const double share = overall_rate > 0 ? busy_for * cpu_rate_ / overall_rate : 0;
    return share < least_worthwhile ? 0 : std::min(share, 0.9);
  }

 private:
  std::atomic<double> cpu_rate_ = 0;
  double flops_ = 0;
  double seconds_ = 0;
};

}  // namespace runnel::hpl::internal
