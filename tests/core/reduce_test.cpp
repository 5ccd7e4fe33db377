#include <algorithm>
#include <numeric>
#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

template <class T>
void reduce_vector(DeviceContext& device, VectorView<const T> x, VectorView<T> result,
                   Reduction reduction) {
  device.reduce("reduce", rows_of(x), x, result, reduction);
}

void dot_product(DeviceContext& device, VectorView<const double> x, VectorView<const double> y,
                 VectorView<double> result) {
  device.reduce(
      "dot", rows_of(x), KOKKOS_LAMBDA(Index i) { return x(i) * y(i); }, result);
}

void sum_columns(DeviceContext& device, MatrixView<const int> terms, MatrixView<int> results) {
  device.reduce_columns("sum columns", rows_of(terms), terms, results);
}

template <class T>
void scan_in_place(DeviceContext& device, VectorView<T> x) {
  device.prefix_sums("scan", x, x);
}

class Reduce : public testing::Test {
 protected:
  template <class T>
  T reduced(const std::vector<T>& values, Reduction reduction) {
    const auto result = runtime.vector<T>("result", 1);
    lane.submit("reduce", reduce_vector<T>, in(runtime.vector_from("x", values, lane)), out(result),
                reduction);
    return lane.download_last(result);
  }

  template <class T>
  void expect_prefix_sums(Index count) {
    std::vector<T> terms(count);
    for (T& term : terms) term = static_cast<T>(random.real(0, 100));
    const auto x = runtime.vector_from("x", terms, lane);
    lane.submit("scan", scan_in_place<T>, inout(x));
    std::exclusive_scan(terms.begin(), terms.end(), terms.begin(), T{0});
    EXPECT_EQ(lane.download(x), terms) << count;
  }

  Runtime runtime{shuffled(1)};
  DeviceLane lane = runtime.device_lane("lane");
  Random random{3};
};

TEST_F(Reduce, EqualsPlainLoops) {
  for (const Index count : {1, 33, 2048, 4096, 4097, 100'003, 4'200'000}) {
    SCOPED_TRACE(count);
    const std::vector<double> x = random.reals(count);
    EXPECT_NEAR(reduced(x, Reduction::sum), std::accumulate(x.begin(), x.end(), 0.0), 1e-8);
    EXPECT_EQ(reduced(x, Reduction::min), *std::min_element(x.begin(), x.end()));
    EXPECT_EQ(reduced(x, Reduction::max), *std::max_element(x.begin(), x.end()));
    EXPECT_EQ(reduced(std::vector<int>(count, -2), Reduction::sum), -2 * count);
    EXPECT_EQ(reduced(std::vector<float>(count, -2), Reduction::max), -2);
  }
  EXPECT_EQ(reduced(std::vector<double>(), Reduction::sum), 0);
}

TEST_F(Reduce, ADotProductRepeatsToTheBit) {
  const std::vector<double> x = random.reals(50'000);
  const std::vector<double> y = random.reals(50'000);
  const auto results = runtime.vector<double>("results", 8);
  for (Index i = 0; i < results.size(); ++i) {
    lane.submit("dot", dot_product, in(runtime.vector_from("x", x, lane)),
                in(runtime.vector_from("y", y, lane)), out(results.slice({i, i + 1})));
  }
  const std::vector<double> dots = lane.download(results);
  EXPECT_NEAR(dots[0], std::inner_product(x.begin(), x.end(), y.begin(), 0.0), 1e-10);
  EXPECT_THAT(dots, testing::Each(dots[0]));
}

TEST_F(Reduce, PrefixSumsEqualTheStandardLibrarys) {
  for (const Index count : {0, 1, 2, 33, 512, 513, 5000, 16'384, 16'385, 100'003}) {
    expect_prefix_sums<int>(count);
    expect_prefix_sums<Index>(count);
  }
}

TEST_F(Reduce, ColumnsAreSummedInEqualParts) {
  const auto terms = runtime.matrix<int>("terms", 4, 2);
  const auto results = runtime.matrix<int>("results", 2, 2);
  lane.upload(std::vector{1, 2, 4, 8, 16, 32, 64, 128}, terms);
  lane.submit("sum columns", sum_columns, in(terms), out(results));
  EXPECT_THAT(lane.download(results), testing::ElementsAre(3, 12, 48, 192));
}

}  // namespace
}  // namespace runnel::test
