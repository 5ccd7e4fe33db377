// What the manual of 0.1.0 names in <runnel/hpl.hpp>, on any number of ranks.
#include <runnel/hpl.hpp>

#include "expect.hpp"

using namespace runnel;

constexpr Index n = 50;
constexpr Index block_size = 8;
constexpr Index sides = 2;

/// The large entries are on the antidiagonal, so the pivots are known.
double element(Index i, Index j) {
  return i + j == n - 1 ? 20 : 0.1 * std::sin(static_cast<double>(3 * i + 7 * j * j));
}

double solution(Index i, Index side) { return std::cos(static_cast<double>(i + 5 * side)); }

template <class Real>
Matrix<Real> own_part(const ProcessGrid& grid, Index zero_column = -1) {
  const hpl::Distribution rows = hpl::row_distribution(grid, block_size);
  const hpl::Distribution columns = hpl::column_distribution(grid, block_size);
  const auto a = grid.runtime().host_matrix<Real>("A", rows.before(n), columns.before(n));
  for (Index j = 0; j < a.columns(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) {
      const Index column = columns.global_of(j);
      a(i, j) = column == zero_column ? 0 : element(rows.global_of(i), column);
    }
  }
  return mapped(a);
}

template <class Real>
void check_solution(Runtime& runtime, hpl::Lu<Real>& lu, double tolerance) {
  const auto b = runtime.host_matrix<Real>("B", n, sides);
  for (Index side = 0; side < sides; ++side) {
    for (Index i = 0; i < n; ++i) {
      b(i, side) = 0;
      for (Index j = 0; j < n; ++j) b(i, side) += element(i, j) * solution(j, side);
    }
  }
  lu.solve(mapped(b));
  runtime.wait(b);
  for (Index side = 0; side < sides; ++side) {
    for (Index i = 0; i < n; ++i) EXPECT(near(b(i, side), solution(i, side), tolerance));
  }
}

void check_distribution(const ProcessGrid& grid) {
  const hpl::Distribution rows = hpl::row_distribution(grid, block_size);
  EXPECT(rows.block == block_size && rows.owners == grid.p() && rows.own == grid.row());
  const hpl::Distribution second_of_three{4, 3, 1};
  EXPECT(second_of_three.owner_of(9) == 2 && second_of_three.owns(17));
  EXPECT(second_of_three.before(17) == 5 && second_of_three.global_of(5) == 17);
}

void check_factors(const ProcessGrid& grid) {
  hpl::Lu<double> lu(grid, n, block_size);
  lu.load(own_part<double>(grid));
  lu.factor();
  check_solution(grid.runtime(), lu, 1e-12);
  check_solution(grid.runtime(), lu, 1e-12);
  const std::vector<int> pivots = grid.runtime().device_lane("mine").download(lu.pivots());
  for (Index i = 0; i < n; ++i) EXPECT(pivots.at(i) == (i < n / 2 ? n - 1 - i : i));

  hpl::Lu<float> single(grid, n, block_size);
  single.load(own_part<float>(grid));
  single.factor();
  check_solution(grid.runtime(), single, 1e-4);
}

void check_loading_in_place(const ProcessGrid& grid) {
  const hpl::Distribution rows = hpl::row_distribution(grid, block_size);
  const hpl::Distribution columns = hpl::column_distribution(grid, block_size);
  hpl::Lu<double> lu(grid, n, block_size);
  for (const hpl::StoredColumns<double>& part : lu.load_in_place()) {
    std::vector<double> values;
    for (Index i = 0; i < part.by_rows.columns(); ++i) {
      for (Index j = 0; j < part.by_rows.rows(); ++j) {
        values.push_back(element(rows.global_of(i), columns.global_of(part.first_column + j)));
      }
    }
    grid.runtime().device_lane("mine").upload(values, part.by_rows);
  }
  lu.factor();
  check_solution(grid.runtime(), lu, 1e-12);
}

void check_options(const ProcessGrid& grid) {
  EXPECT(!hpl::LuOptions().device_bytes && !hpl::LuOptions().gemm_split);
  std::vector<double> shares;
  const hpl::LuOptions options{1e9, 0.5, 0.25, Rounding::none,
                               [&](double share) { shares.push_back(share); }};
  EXPECT(options.device_bytes == 1e9 && options.gemm_split == 0.5 && options.trsm_split == 0.25);
  EXPECT(options.rounding != Rounding::tf32 && options.on_progress != nullptr);
  hpl::Lu<double> lu(grid, n, block_size, options);
  lu.load(own_part<double>(grid));
  lu.factor();
  check_solution(grid.runtime(), lu, 1e-12);
  for (const double share : shares) EXPECT(share >= 0 && share <= 1);
}

void check_singular_matrix(const ProcessGrid& grid) {
  hpl::Lu<double> lu(grid, n, block_size);
  lu.load(own_part<double>(grid, 19));
  Index column = -1;
  try {
    lu.factor();
  } catch (const hpl::SingularMatrix& error) {
    column = error.column();
    EXPECT(error.exit_code() == ExitCode::wrong_answer);
  }
  EXPECT(column == 19);
}

int main() try {
  const Job job(JobOptions{true, false});
  Runtime runtime;
  const ProcessGrid squarest(runtime);
  const ProcessGrid tall(runtime, squarest.ranks(), 1);
  for (const ProcessGrid* grid : {&squarest, &tall}) {
    check_distribution(*grid);
    check_factors(*grid);
    check_loading_in_place(*grid);
    check_options(*grid);
    check_singular_matrix(*grid);
  }
  runtime.drain();
} catch (const std::exception& error) {
  end_job(error);
}
