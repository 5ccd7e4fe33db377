// Heat spreading on a periodic sheet, cut into a strip of columns for each rank. Each step's halo
// exchange runs while the strip's interior is updated: mpirun -n 4 halo_stencil [--share-devices]
#include <cmath>
#include <cstdio>
#include <runnel/runnel.hpp>

using namespace runnel;

constexpr Index rows = 512;
constexpr Index columns = 128;  // Of each rank, with a halo column on either side.
constexpr int steps = 100;
constexpr double diffusion = 0.2;

// `from` has one more column than `to` on either side.
void diffuse(DeviceContext& device, MatrixView<const double> from, MatrixView<double> to) {
  device.for_each(
      "diffuse", rows * columns_of(to), KOKKOS_LAMBDA(Index item) {
        const Index i = item % rows;
        const Index j = item / rows + 1;
        const double around = from((i + 1) % rows, j) + from((i + rows - 1) % rows, j) +
                              from(i, j - 1) + from(i, j + 1);
        to(i, j - 1) = from(i, j) + diffusion * (around - 4 * from(i, j));
      });
}

void update(DeviceLane& lane, const Matrix<double>& now, const Matrix<double>& next, Range part) {
  lane.submit("diffuse", diffuse, in(now.block({0, rows}, {part.begin - 1, part.end + 1})),
              out(next.block({0, rows}, part)));
}

int main(int argc, char** argv) try {
  JobOptions options;
  options.share_devices = argc > 1 && std::string(argv[1]) == "--share-devices";
  const Job job(options);
  Runtime runtime;
  auto interior = runtime.device_lane("interior");
  auto edges = runtime.device_lane("edges", Priority::high);
  auto halo = runtime.comm_lane("halo");
  const int left = (halo.rank() + halo.ranks() - 1) % halo.ranks();
  const int right = (halo.rank() + 1) % halo.ranks();

  // One wave across the sheet. It keeps its shape and fades at a known rate.
  const double angle = 2 * M_PI / static_cast<double>(columns * halo.ranks());
  std::vector<double> wave(rows * columns);
  for (Index item = 0; item < rows * columns; ++item) {
    const Index column = halo.rank() * columns + item / rows;
    wave[item] = std::sin(angle * static_cast<double>(column));
  }
  auto now = runtime.matrix<double>("now", rows, columns + 2);
  auto next = runtime.matrix<double>("next", rows, columns + 2);
  const Range own{1, columns + 1};
  interior.upload(wave, now.block({0, rows}, own));

  for (int step = 0; step < steps; ++step) {
    halo.submit("to left", Exchange{left, right}, in(now.column(1)), out(now.column(columns + 1)));
    halo.submit("to right", Exchange{right, left}, in(now.column(columns)), out(now.column(0)));
    update(interior, now, next, {2, columns});
    update(edges, now, next, {1, 2});
    update(edges, now, next, {columns, columns + 1});
    std::swap(now, next);
  }

  const std::vector<double> result = interior.download(now.block({0, rows}, own));
  const double fading = std::pow(1 - 2 * diffusion * (1 - std::cos(angle)), steps);
  for (Index item = 0; item < rows * columns; ++item) {
    if (!(std::abs(result[item] - fading * wave[item]) < 1e-12)) throw WrongAnswer("wrong heat");
  }
  std::printf("%s: the strip equals the exact solution\n", job.placement()[halo.rank()].c_str());
} catch (const std::exception& error) {
  end_job(error);
}
