#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

#if RUNNEL_BACKEND_CUDA || RUNNEL_BACKEND_HIP

__global__ void triple(double* x) { x[threadIdx.x] *= 3; }

void launch_by_hand(DeviceContext& device, VectorView<double> x) {
  triple<<<1, x.extent_int(0), 0, device.native_stream<backend::gpu::NativeStream>()>>>(x.data());
}

TEST(NativeStream, CarriesAHandWrittenKernel) {
  Runtime runtime;
  const auto x = runtime.vector<double>("x", 64);
  runtime.device_lane("before").fill(x, 2);
  runtime.device_lane("by hand").submit("triple", launch_by_hand, inout(x));
  EXPECT_THAT(runtime.device_lane("after").download(x), testing::Each(6));
}

#else

TEST(NativeStream, IsNullOnTheHost) {
  Runtime runtime;
  const void* stream = &runtime;
  runtime.device_lane("lane").submit(
      "ask", [&](DeviceContext& device) { stream = device.native_stream<void*>(); });
  runtime.drain();
  EXPECT_EQ(stream, nullptr);
}

#endif

}  // namespace
}  // namespace runnel::test
