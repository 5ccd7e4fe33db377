// An OpenACC region as a task. It takes turns with a Kokkos kernel on another lane, and the host
// waits only for the last result.
#include <runnel/runnel.hpp>

#include "regions.hpp"

using namespace runnel;
using In = VectorView<const double>;
using Out = VectorView<double>;
constexpr Index n = 1 << 20;
constexpr int steps = 20;

void average_with_openacc(DeviceContext& device, void* stream, In from, Out to) {
  run_in_stream(device, stream, [&] { average(from.data(), to.data(), n); });
}

void double_with_kokkos(DeviceContext& device, In from, Out to) {
  device.for_each(
      "double", n, KOKKOS_LAMBDA(Index i) { to(i) = 2 * from(i); });
}

int main() try {
  const Job job;
  Runtime runtime;
  void* const stream = stream_of_queue();
  if (build::has_gpu && stream == nullptr) throw EnvironmentError("OpenACC found no GPU");
  auto openacc = runtime.device_lane("OpenACC");
  auto kokkos = runtime.device_lane("Kokkos");

  const auto x = runtime.vector<double>("x", n);
  const auto means = runtime.vector<double>("means", n);
  kokkos.fill(x, 0);
  kokkos.fill(x.slice({steps, steps + 1}), 1);
  for (int step = 0; step < steps; ++step) {
    openacc.submit("average", average_with_openacc, stream, in(x), out(means));
    kokkos.submit("double", double_with_kokkos, in(means), out(x));
  }

  // Each step makes the next row of Pascal's triangle.
  std::vector<double> expected(n);
  expected[0] = 1;
  for (Index k = 1; k <= steps; ++k)
    expected[2 * k] =
        expected[2 * k - 2] * static_cast<double>(steps - k + 1) / static_cast<double>(k);
  if (kokkos.download(x) != expected) throw WrongAnswer("the tasks ran out of order");
  std::printf("%d OpenACC regions ran on the %s, in order with %d Kokkos kernels\n", steps,
              stream != nullptr ? "GPU" : "host", steps);
} catch (const std::exception& error) {
  end_job(error);
}
