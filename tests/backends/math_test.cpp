#include "runnel/backends/math.hpp"

#include "runnel/runnel.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {

void invert(DeviceContext& device, VectorView<const double> values, MatrixView<double> results) {
  device.for_each(
      "invert", rows_of(values), KOKKOS_LAMBDA(Index i) {
        results(i, 0) = backend::inverse(values(i));
        results(i, 1) = backend::inverse_sqrt(values(i));
      });
}

TEST(DeviceMath, InversesKeepDoublePrecision) {
  Random random(1);
  std::vector<double> values = random.reals(100'000);
  for (double& value : values) value = std::exp(120 * value);
  Runtime runtime;
  auto lane = runtime.device_lane("math");
  const auto on_device = runtime.matrix<double>("results", static_cast<Index>(values.size()), 2);
  lane.submit("invert", invert, in(runtime.vector_from("values", values, lane)), out(on_device));
  const std::vector<double> results = lane.download(on_device);

  long double worst = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const long double value = values[i];
    worst = std::max({worst, std::abs(results[i] * value - 1),
                      std::abs(results[values.size() + i] * std::sqrt(value) - 1)});
  }
  EXPECT_LE(worst, std::numeric_limits<double>::epsilon());
}

}  // namespace runnel::test
