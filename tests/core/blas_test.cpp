#include <runnel/runnel.hpp>

#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

struct Dense {
  Index rows;
  Index columns;
  std::vector<double> values;

  Dense(Index m, Index n, Random& random) : rows(m), columns(n), values(random.reals(m * n)) {}
  double& at(Index i, Index j, Op op = Op::none) {
    return op == Op::none ? values[i + j * rows] : values[j + i * rows];
  }
};

class Blas : public testing::TestWithParam<Kernels> {
 protected:
  /// With a gap between its columns.
  Matrix<double> upload(const Dense& matrix) {
    auto buffer = runtime.matrix<double>("matrix", matrix.rows + 3, matrix.columns)
                      .slice({1, matrix.rows + 1});
    lane.upload(matrix.values, buffer);
    return buffer;
  }

  Runtime runtime{shuffled(1, GetParam())};
  DeviceLane lane = runtime.device_lane("lane");
  Random random{2};
};

void gemm(DeviceContext& device, Op op_a, Op op_b, MatrixView<const double> a,
          MatrixView<const double> b, MatrixView<double> c) {
  device.gemm(op_a, op_b, 2, a, b, -3, c);
}

void trsm(DeviceContext& device, Triangular form, MatrixView<const double> t,
          MatrixView<double> b) {
  device.trsm(form, t, b);
}

TEST_P(Blas, GemmEqualsTheTripleLoop) {
  for (int variant = 0; variant < 12; ++variant) {
    const auto op_a = static_cast<Op>(variant % 2);
    const auto op_b = static_cast<Op>(variant / 2 % 2);
    // Only a product that fills the card gets the portable kernel's large tiles.
    const Index more = variant < 10 ? 0 : Index{8} * backend::device_limits().multiprocessors;
    const Index m = random.between(1, 70) + 3 * more;
    const Index n = random.between(1, 70) + more;
    const Index k = variant == 0 ? 0 : random.between(1, more > 0 ? 20 : 70);
    Dense a = op_a == Op::none ? Dense(m, k, random) : Dense(k, m, random);
    Dense b = op_b == Op::none ? Dense(k, n, random) : Dense(n, k, random);
    Dense c(m, n, random);
    const auto result = upload(c);
    lane.submit("gemm", gemm, op_a, op_b, in(upload(a)), in(upload(b)), inout(result));
    for (Index item = 0; item < m * n; ++item) {
      c.values[item] *= -3;
      for (Index l = 0; l < k; ++l)
        c.values[item] += 2 * a.at(item % m, l, op_a) * b.at(l, item / m, op_b);
    }
    const std::vector<double> values = lane.download(result);
    const auto close = [](double x, double y) { return std::abs(x - y) < 1e-12; };
    EXPECT_TRUE(std::equal(values.begin(), values.end(), c.values.begin(), close)) << variant;
  }
}

TEST_P(Blas, TrsmUndoesATriangularProduct) {
  constexpr Index order = 45;
  for (int variant = 0; variant < 32; ++variant) {
    const Triangular form{static_cast<Side>(variant % 2), static_cast<Triangle>(variant / 2 % 2),
                          static_cast<Op>(variant / 4 % 2), static_cast<Diagonal>(variant / 8 % 2)};
    const Index others = variant < 16 ? 7 : 1;
    const bool left = form.side == Side::left;
    Dense t(order, order, random);
    for (double& value : t.values) value /= 4;
    for (Index i = 0; i < order; ++i) t.at(i, i) += 2;
    const auto element = [&](Index i, Index j) {
      if (form.op == Op::transpose) std::swap(i, j);
      if (i == j) return form.diagonal == Diagonal::unit ? 1 : t.at(i, i);
      return (i > j) == (form.triangle == Triangle::lower) ? t.at(i, j) : 0;
    };
    Dense x = left ? Dense(order, others, random) : Dense(others, order, random);
    Dense b = x;
    for (Index item = 0; item < order * others; ++item) {
      const Index i = item % x.rows;
      const Index j = item / x.rows;
      b.at(i, j) = 0;
      for (Index l = 0; l < order; ++l)
        b.at(i, j) += left ? element(i, l) * x.at(l, j) : x.at(i, l) * element(l, j);
    }
    const auto result = upload(b);
    lane.submit("trsm", trsm, form, in(upload(t)), inout(result));
    EXPECT_THAT(lane.download(result), testing::Pointwise(testing::DoubleNear(1e-11), x.values))
        << variant;
  }
}

TEST_P(Blas, MismatchedShapesAreNamed) {
  const auto multiply = [&] {
    lane.submit("gemm", gemm, Op::none, Op::none, in(upload({2, 3, random})),
                in(upload({4, 5, random})), inout(upload({2, 5, random})));
    runtime.drain();
  };
  EXPECT_THAT(message_of<TaskError>(multiply), HasSubstr("A of 2 x 3, B of 4 x 5 and C of 2 x 5"));
}

INSTANTIATE_TEST_SUITE_P(Each, Blas, both_kernels(), kernels_name);

}  // namespace
}  // namespace runnel::test
