// Runnel's LU and cusolverDnXgetrf, in turns, on one card and one matrix: lu_against_cusolver N...
// Runnel's time includes the solve. cuSOLVER's includes the swaps left of each panel.
#include <cusolverDn.h>

#include <cstdio>
#include <runnel/runnel.hpp>

#include "runnel/hpl/benchmark/benchmark.hpp"
#include "runnel/hpl/benchmark/random_system.hpp"
#include "runnel/support/statistics.hpp"
#include "runnel/support/stopwatch.hpp"

using namespace runnel;

namespace {

constexpr int repetitions = 3;

void check(cusolverStatus_t status) {
  if (status != CUSOLVER_STATUS_SUCCESS)
    throw EnvironmentError("cuSOLVER failed: " + std::to_string(status));
}

void generate_by_columns(DeviceContext& device, MatrixView<double> a) {
  const Index n = rows_of(a);
  device.for_each(
      "generate", n * n,
      KOKKOS_LAMBDA(Index i) { a(i % n, i / n) = hpl::internal::random_element(i % n, i / n); });
}

double getrf_seconds(Runtime& runtime, cusolverDnHandle_t handle, Index n) {
  auto lane = runtime.device_lane("peer");
  const auto a = runtime.matrix<double>("A", n, n);
  const auto pivots = runtime.vector<std::int64_t>("pivots", n);
  const auto info = runtime.vector<int>("info", 1);
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(cusolverDnXgetrf_bufferSize(handle, nullptr, n, n, CUDA_R_64F, a.region().data(), n,
                                    CUDA_R_64F, &device_bytes, &host_bytes));
  const auto workspace = runtime.vector<char>("workspace", static_cast<Index>(device_bytes));
  std::vector<char> host_workspace(host_bytes);
  const auto getrf = [&](DeviceContext& device, MatrixView<double> a,
                         VectorView<std::int64_t> pivots, VectorView<char> workspace,
                         VectorView<int> info) {
    check(cusolverDnSetStream(handle, device.native_stream<cudaStream_t>()));
    check(cusolverDnXgetrf(handle, nullptr, n, n, CUDA_R_64F, a.data(), n, pivots.data(),
                           CUDA_R_64F, workspace.data(), device_bytes, host_workspace.data(),
                           host_bytes, info.data()));
  };
  lane.submit("generate", generate_by_columns, out(a));
  runtime.drain();

  const Stopwatch clock;
  lane.submit("getrf", getrf, inout(a), out(pivots), out(workspace), out(info));
  runtime.drain();
  const double seconds = clock.seconds();
  if (lane.download_last(info) != 0) throw WrongAnswer("cuSOLVER found the matrix singular");
  return seconds;
}

void compare(Runtime& runtime, cusolverDnHandle_t handle, Index n) {
  const Index block_size = hpl::internal::default_block_size(n);
  const auto order = static_cast<double>(n);
  std::vector<double> ours;
  std::vector<double> theirs;
  for (int i = 0; i < repetitions; ++i) {
    const hpl::internal::Result result =
        hpl::internal::run_benchmark(ProcessGrid(runtime, 1, 1), n, block_size);
    if (result.status != Status::passed) throw WrongAnswer("the residual check failed");
    ours.push_back(result.gflops * 1e-3);
    theirs.push_back(2.0 / 3 * order * order * order / getrf_seconds(runtime, handle, n) * 1e-12);
  }
  std::printf("%8.0f %6d %10.2f %10.2f %7.2f\n", order, static_cast<int>(block_size), median(ours),
              median(theirs), median(ours) / median(theirs));
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) try {
  const Job job;
  RuntimeOptions options;
  options.keep_timeline = true;  // As `runnel hpl` does.
  Runtime runtime(options);
  cusolverDnHandle_t handle = nullptr;
  check(cusolverDnCreate(&handle));
  getrf_seconds(runtime, handle, 8192);  // Loads its kernels.
  std::printf("%s\nTFLOP/s, medians of %d\n       N     NB     Runnel   cuSOLVER   ratio\n",
              job.placement()[0].c_str(), repetitions);
  for (int i = 1; i < argc; ++i) compare(runtime, handle, std::stoll(argv[i]));
  check(cusolverDnDestroy(handle));
} catch (const std::exception& error) {
  end_job(error);
}
