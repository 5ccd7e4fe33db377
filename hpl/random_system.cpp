#include "hpl/random_system.hpp"

#include <cmath>

#include "runnel/runnel.hpp"

namespace runnel::hpl {
namespace {

constexpr int threads_per_row = 128;

void generate(DeviceContext& device, MatrixView<double> equations) {
  Kokkos::parallel_for(
      "generate", device.teams(columns_of(equations), threads_per_row),
      KOKKOS_LAMBDA(const Team& team) {
        const Index i = team.league_rank();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, rows_of(equations)),
                             [&](Index j) { equations(j, i) = random_element(i, j); });
      });
}

void measure_rows(DeviceContext& device, VectorView<const double> x, VectorView<double> errors,
                  VectorView<double> row_norms) {
  const Index n = rows_of(x);
  Kokkos::parallel_for(
      "residual", device.teams(n, threads_per_row), KOKKOS_LAMBDA(const Team& team) {
        const Index i = team.league_rank();
        const auto row = Kokkos::TeamThreadRange(team, n);
        double product = 0;
        double norm = 0;
        Kokkos::parallel_reduce(
            row, [&](Index j, double& sum) { sum += random_element(i, j) * x(j); }, product);
        Kokkos::parallel_reduce(
            row, [&](Index j, double& sum) { sum += fabs(random_element(i, j)); }, norm);
        if (team.team_rank() != 0) return;
        errors(i) = product - random_element(i, n);
        row_norms(i) = norm;
      });
}

double largest_magnitude(const std::vector<double>& values) {
  double largest = 0;
  for (const double value : values) {
    if (!std::isfinite(value)) return std::nan("");
    largest = larger(largest, std::abs(value));
  }
  return largest;
}

}  // namespace

void generate_system(Runtime& runtime, const Matrix<double>& equations) {
  runtime.device_lane("update").submit("generate", generate, out(equations));
}

double scaled_residual(Runtime& runtime, const Vector<double>& x) {
  const Index n = x.size();
  if (n == 0) return 0;
  auto lane = runtime.device_lane("update");
  const auto errors = runtime.vector<double>("errors", n);
  const auto row_norms = runtime.vector<double>("row norms", n);
  lane.submit("residual", measure_rows, in(x), out(errors), out(row_norms));

  const auto norm = [&](const Vector<double>& v) { return largest_magnitude(lane.download(v)); };
  double norm_b = 0;
  for (Index i = 0; i < n; ++i) norm_b = larger(norm_b, std::abs(random_element(i, n)));
  constexpr double eps = 0x1p-53;
  return norm(errors) / (eps * (norm(row_norms) * norm(x) + norm_b) * static_cast<double>(n));
}

}  // namespace runnel::hpl
