// The iteration of examples/conjugate_gradient.cpp in plain loops and MPI, to be timed beside it.
#include <mpi.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace {

constexpr int n = 2048;
constexpr int iterations = 1000;
constexpr double diagonal = 2.0004;

void shift(const double& edge, int to, double& halo, int from) {
  MPI_Sendrecv(&edge, 1, MPI_DOUBLE, to, 0, &halo, 1, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

double sum_over_ranks(double own) {
  MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return own;
}

}  // namespace

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int up = (rank + 1) % ranks;
  const int down = (rank + ranks - 1) % ranks;
  std::vector<double> x(n);
  std::vector<double> r(n);
  std::vector<double> p(n + 2);
  std::vector<double> q(n);
  r[0] = p[1] = 1;
  double rr = sum_over_ranks(1);

  const double start = MPI_Wtime();
  for (int k = 0; k < iterations; ++k) {
    shift(p[n], up, p[0], down);
    shift(p[1], down, p[n + 1], up);
    double pq = 0;
    for (int i = 0; i < n; ++i) {
      q[i] = diagonal * p[i + 1] - p[i] - p[i + 2];
      pq += p[i + 1] * q[i];
    }
    const double alpha = rr / sum_over_ranks(pq);
    double next_rr = 0;
    for (int i = 0; i < n; ++i) {
      x[i] += alpha * p[i + 1];
      r[i] -= alpha * q[i];
      next_rr += r[i] * r[i];
    }
    next_rr = sum_over_ranks(next_rr);
    const double beta = next_rr / rr;
    for (int i = 0; i < n; ++i) p[i + 1] = r[i] + beta * p[i + 1];
    rr = next_rr;
  }
  const double seconds = MPI_Wtime() - start;

  const double error = x[0] * std::sqrt(diagonal * diagonal - 4) - 1;
  std::printf("error %.0e, %.1f ms\n", error, seconds * 1e3);
  MPI_Finalize();
  return std::abs(error) < 1e-9 ? 0 : 1;
}
