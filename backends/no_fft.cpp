// A build with no FFT library runs everything but mesh Ewald.
#include "runnel/backends/fft.hpp"
#include "runnel/support/error.hpp"

namespace runnel::backend {

std::unique_ptr<FftPlan> plan_ffts(const PlaneFfts& /*planes*/) { return plan_ffts(LineFfts{}); }

std::unique_ptr<FftPlan> plan_ffts(const LineFfts& /*lines*/) {
  throw EnvironmentError(
      "this build has no FFT library. Build again with FFTW 3 for CPUs, or rocFFT for AMD's GPUs");
}

}  // namespace runnel::backend
