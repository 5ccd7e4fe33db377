#include <cufft.h>

#include <array>
#include <string>

#include "runnel/backends/fft.hpp"
#include "runnel/support/error.hpp"

namespace runnel::backend {
namespace {

void check(cufftResult result, const char* call) {
  if (result == CUFFT_SUCCESS) return;
  throw EnvironmentError(std::string(call) + " failed with cuFFT's error " +
                         std::to_string(result));
}

class Cufft final : public FftPlan {
 public:
  explicit Cufft(const PlaneFfts& planes)
      : type_(planes.direction == FftDirection::forward ? CUFFT_D2Z : CUFFT_Z2D) {
    std::array extents{planes.height, planes.width};
    check(
        cufftPlanMany(&plan_, 2, extents.data(), nullptr, 1, 0, nullptr, 1, 0, type_, planes.count),
        "cufftPlanMany");
  }

  explicit Cufft(LineFfts lines)
      : sign_(lines.direction == FftDirection::forward ? CUFFT_FORWARD : CUFFT_INVERSE) {
    int* const length = &lines.length;
    check(cufftPlanMany(&plan_, 1, length, length, lines.count, 1, length, lines.count, 1, type_,
                        lines.count),
          "cufftPlanMany");
  }

  ~Cufft() override { cufftDestroy(plan_); }

  void run(void* native_stream, void* input, void* output) override {
    const auto real = [](void* values) { return static_cast<cufftDoubleReal*>(values); };
    const auto complex = [](void* values) { return static_cast<cufftDoubleComplex*>(values); };
    check(cufftSetStream(plan_, static_cast<cudaStream_t>(native_stream)), "cufftSetStream");
    check(type_ == CUFFT_D2Z   ? cufftExecD2Z(plan_, real(input), complex(output))
          : type_ == CUFFT_Z2D ? cufftExecZ2D(plan_, complex(input), real(output))
                               : cufftExecZ2Z(plan_, complex(input), complex(output), sign_),
          "a transform");
  }

 private:
  cufftHandle plan_ = 0;
  cufftType type_ = CUFFT_Z2Z;
  int sign_ = 0;
};

}  // namespace

std::unique_ptr<FftPlan> plan_ffts(const PlaneFfts& planes) {
  return std::make_unique<Cufft>(planes);
}

std::unique_ptr<FftPlan> plan_ffts(const LineFfts& lines) { return std::make_unique<Cufft>(lines); }

}  // namespace runnel::backend
