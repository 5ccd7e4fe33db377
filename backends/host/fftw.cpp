#include <fftw3.h>

#include <array>

#include "runnel/backends/fft.hpp"
#include "runnel/support/error.hpp"

namespace runnel::backend {
namespace {

/// A measured plan would differ from run to run, and its last bits with it. An estimate also
/// touches no array, so the planner is shown these stand-ins for their alignment alone.
constexpr unsigned planning = FFTW_ESTIMATE;
alignas(16) double real_stand_in[2];
alignas(16) fftw_complex complex_stand_in[1];

class Fftw final : public FftPlan {
 public:
  explicit Fftw(const PlaneFfts& planes) {
    const std::array extents{planes.height, planes.width};
    const int points = planes.height * planes.width;
    const int waves = planes.height * (planes.width / 2 + 1);
    if (planes.direction == FftDirection::forward) {
      kind_ = Kind::from_real;
      take(fftw_plan_many_dft_r2c(2, extents.data(), planes.count, real_stand_in, nullptr, 1,
                                  points, complex_stand_in, nullptr, 1, waves, planning));
    } else {
      kind_ = Kind::to_real;
      take(fftw_plan_many_dft_c2r(2, extents.data(), planes.count, complex_stand_in, nullptr, 1,
                                  waves, real_stand_in, nullptr, 1, points, planning));
    }
  }

  explicit Fftw(const LineFfts& lines) {
    const int sign = lines.direction == FftDirection::forward ? FFTW_FORWARD : FFTW_BACKWARD;
    take(fftw_plan_many_dft(1, &lines.length, lines.count, complex_stand_in, nullptr, lines.count,
                            1, complex_stand_in, nullptr, lines.count, 1, sign, planning));
  }

  ~Fftw() override { fftw_destroy_plan(plan_); }

  void run(void* /*native_stream*/, void* input, void* output) override {
    const auto real = [](void* values) { return static_cast<double*>(values); };
    const auto complex = [](void* values) { return static_cast<fftw_complex*>(values); };
    if (kind_ == Kind::from_real) return fftw_execute_dft_r2c(plan_, real(input), complex(output));
    if (kind_ == Kind::to_real) return fftw_execute_dft_c2r(plan_, complex(input), real(output));
    fftw_execute_dft(plan_, complex(input), complex(output));
  }

 private:
  enum class Kind { from_real, to_real, complex };

  void take(fftw_plan plan) {
    if (plan == nullptr) throw EnvironmentError("FFTW cannot plan this transform");
    plan_ = plan;
  }

  fftw_plan plan_ = nullptr;
  Kind kind_ = Kind::complex;
};

}  // namespace

std::unique_ptr<FftPlan> plan_ffts(const PlaneFfts& planes) {
  return std::make_unique<Fftw>(planes);
}

std::unique_ptr<FftPlan> plan_ffts(const LineFfts& lines) { return std::make_unique<Fftw>(lines); }

}  // namespace runnel::backend
