// Factors a block-cyclic matrix of the program's own, and solves for three right-hand sides:
// mpirun -n 4 solve_system [--share-devices]
#include <cmath>
#include <cstdio>
#include <runnel/hpl.hpp>

using namespace runnel;

constexpr Index n = 1000;
constexpr Index block_size = 96;
constexpr Index sides = 3;

/// Its large entries lie off the diagonal, so it cannot be factored without pivoting.
double element(Index i, Index j) {
  return 1 / (0.5 + std::abs(static_cast<double>(n - 1 - i - j)));
}

double exact_solution(Index i, Index side) { return std::cos(static_cast<double>(i * side)); }

int main(int argc, char** argv) try {
  JobOptions options;
  options.share_devices = argc > 1 && std::string(argv[1]) == "--share-devices";
  const Job job(options);
  Runtime runtime;
  const ProcessGrid grid(runtime);

  // This rank's part of A, laid out as ScaLAPACK lays it out.
  const hpl::Distribution rows = hpl::row_distribution(grid, block_size);
  const hpl::Distribution columns = hpl::column_distribution(grid, block_size);
  const auto a = runtime.host_matrix<double>("A", rows.before(n), columns.before(n));
  for (Index j = 0; j < a.columns(); ++j) {
    for (Index i = 0; i < a.rows(); ++i) a(i, j) = element(rows.global_of(i), columns.global_of(j));
  }

  // The right-hand sides are whole on every rank.
  const auto b = runtime.host_matrix<double>("B", n, sides);
  for (Index item = 0; item < n * sides; ++item) {
    double& sum = b(item % n, item / n) = 0;
    for (Index j = 0; j < n; ++j) sum += element(item % n, j) * exact_solution(j, item / n);
  }

  hpl::Lu<double> lu(grid, n, block_size);
  lu.load(mapped(a));
  lu.factor();
  lu.solve(mapped(b));
  runtime.wait(b);

  for (Index item = 0; item < n * sides; ++item) {
    const double error = b(item % n, item / n) - exact_solution(item % n, item / n);
    if (!(std::abs(error) < 1e-10)) throw WrongAnswer("the solution is wrong");
  }
  std::printf("%s: the solutions are exact to 1e-10\n", job.placement()[world_rank()].c_str());
} catch (const std::exception& error) {
  end_job(error);
}
