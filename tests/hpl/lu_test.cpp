#include "hpl/lu.hpp"

#include <cmath>
#include <runnel/runnel.hpp>

#include "hpl/benchmark.hpp"
#include "hpl/panel.hpp"
#include "hpl/random_system.hpp"
#include "tests/helpers.hpp"

namespace runnel::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// The textbook's elimination, on a column-major matrix. It returns the pivots.
std::vector<int> eliminate(std::vector<double>& a, Index rows, Index columns) {
  const auto at = [&](Index i, Index j) -> double& { return a[i + j * rows]; };
  std::vector<int> pivots;
  for (int c = 0; c < std::min(rows, columns); ++c) {
    int pivot = c;
    for (int i = c; i < rows; ++i) pivot = std::abs(at(i, c)) > std::abs(at(pivot, c)) ? i : pivot;
    pivots.push_back(pivot);
    for (Index j = 0; j < columns; ++j) std::swap(at(c, j), at(pivot, j));
    if (at(c, c) == 0) continue;
    for (Index i = c + 1; i < rows; ++i) at(i, c) /= at(c, c);
    for (Index j = c + 1; j < columns; ++j) {
      for (Index i = c + 1; i < rows; ++i) at(i, j) -= at(i, c) * at(c, j);
    }
  }
  return pivots;
}

class Lu : public testing::TestWithParam<Kernels> {
 protected:
  void expect_textbook_panel(std::vector<double> values, Index rows, Index columns) {
    SCOPED_TRACE(rows);
    const auto panel = runtime.matrix<double>("panel", rows, columns);
    const auto pivots = runtime.vector<int>("pivots", columns);
    const auto mailboxes = runtime.vector<backend::Mailbox>("mailboxes", hpl::mailboxes_needed());
    lane.upload(values, panel);
    lane.fill(mailboxes, backend::Mailbox{});
    lane.submit("factor", hpl::factor_columns, inout(panel), out(pivots), inout(mailboxes),
                Index{0});
    EXPECT_EQ(lane.download(pivots), eliminate(values, rows, columns));
    const std::vector<double> factors = lane.download(panel);
    const auto close = [](double a, double b) { return std::abs(a - b) < 1e-10; };
    EXPECT_TRUE(std::equal(factors.begin(), factors.end(), values.begin(), close));
  }

  Runtime runtime{shuffled(3, GetParam())};
  DeviceLane lane = runtime.device_lane("test");
  Random random{4};
};

TEST_P(Lu, PivotsAndSolutionEqualTheTextbooks) {
  const std::vector<std::pair<Index, Index>> cases{
      {1, 1}, {2, 5}, {29, 1}, {35, 4}, {64, 32}, {97, 33}, {300, 64}, {333, 400}, {600, 170}};
  for (const auto& [n, block_size] : cases) {
    SCOPED_TRACE(n);
    std::vector<double> by_columns = random.reals(n * (n + 1));
    std::vector<double> by_rows(by_columns.size());
    for (Index item = 0; item < n * (n + 1); ++item)
      by_rows[item / n + item % n * (n + 1)] = by_columns[item];
    hpl::Solver solver(runtime, n, block_size);
    lane.upload(by_rows, solver.equations());
    solver.solve();

    EXPECT_EQ(lane.download(solver.pivots()), eliminate(by_columns, n, n + 1));
    std::vector<double> x(by_columns.end() - n, by_columns.end());
    for (Index j = n - 1; j >= 0; --j) {
      x[j] /= by_columns[j + j * n];
      for (Index i = 0; i < j; ++i) x[i] -= by_columns[i + j * n] * x[j];
    }
    EXPECT_THAT(lane.download(solver.solution()), Pointwise(DoubleNear(1e-7), x));
  }
}

TEST_P(Lu, TallPanelsEqualTheTextbooks) {
  // On a GPU these heights reach each width of leaf, and then outgrow the registers.
  const Index filling = Index{512} * backend::device_limits().multiprocessors;
  for (const Index rows : {Index{1500}, filling, filling + 1, 2 * filling + 1, 4 * filling + 1}) {
    expect_textbook_panel(random.reals(rows * 37), rows, 37);
  }
}

TEST_P(Lu, AColumnOfZerosIsPassedOver) {
  constexpr Index rows = 700;
  std::vector<double> values = random.reals(rows * 20);
  std::fill_n(values.begin() + 5 * rows, rows, 0);
  expect_textbook_panel(values, rows, 20);
}

TEST_P(Lu, TheBenchmarkPassesAtAwkwardSizes) {
  for (const Index n : {0, 1, 31, 2100}) {
    EXPECT_EQ(hpl::run_benchmark(runtime, n, 256, 16).status, Status::passed) << n;
  }
  EXPECT_EQ(hpl::run_benchmark(runtime, 10, 4, -1).status, Status::unchecked);
}

TEST_P(Lu, OneCorruptedElementFailsTheCheck) {
  for (const double corruption : {0.25, std::nan("")}) {
    hpl::Solver solver(runtime, 200, 48);
    hpl::generate_system(runtime, solver.equations());
    lane.fill(solver.equations().block({17, 18}, {90, 91}), corruption);
    solver.solve();
    EXPECT_EQ(hpl::judge(hpl::scaled_residual(runtime, solver.solution()), 16), Status::failed);
  }
}

INSTANTIATE_TEST_SUITE_P(Each, Lu, both_kernels(), kernels_name);

TEST(RandomSystem, IsUniformAboutZero) {
  constexpr int side = 500;
  double sum = 0;
  double squares = 0;
  for (int item = 0; item < side * side; ++item) {
    const double value = hpl::random_element(item % side, item / side);
    ASSERT_LE(std::abs(value), 0.5);
    sum += value;
    squares += value * value;
  }
  EXPECT_NEAR(sum / (side * side), 0, 2e-3);
  EXPECT_NEAR(squares / (side * side), 1.0 / 12, 1e-3);
}

}  // namespace
}  // namespace runnel::test
