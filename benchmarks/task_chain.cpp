// What a task costs: a chain of dependent empty kernels, through the runtime and through Kokkos.
#include <cstdio>
#include <runnel/runnel.hpp>

#include "runnel/support/statistics.hpp"
#include "runnel/support/stopwatch.hpp"

using namespace runnel;

namespace {

constexpr int chain_length = 20'000;
constexpr int repetitions = 11;

void launch_empty_kernel(const ExecutionSpace& space, VectorView<double> x) {
  Kokkos::parallel_for(
      "empty", DeviceContext::RangePolicy(space, 0, 1), KOKKOS_LAMBDA(Index i) {
        if (i < 0) x(0) = 0;
      });
}

void empty_kernel(DeviceContext& device, VectorView<double> x) {
  launch_empty_kernel(device.space(), x);
}

void no_kernel(DeviceContext& /*device*/, VectorView<double> /*x*/) {}

template <class Link, class Finish>
double microseconds_per_link(Link link, Finish finish) {
  const Stopwatch clock;
  for (int i = 0; i < chain_length; ++i) link();
  finish();
  return clock.seconds() / chain_length * 1e6;
}

}  // namespace

int main() try {
  const Job job(JobOptions{false, true});
  Runtime runtime;
  auto lane = runtime.device_lane("chain");
  const Kokkos::View<double*, Kokkos::LayoutLeft> view("x", 1);
  const auto x = runtime.wrap(view);
  const auto drain = [&] { runtime.drain(); };

  // The bare launches get a stream like a lane's, which is faster than the default one.
  const auto stream = backend::make_streams(StreamOrder::eager, 0)->make_stream(false);
  const ExecutionSpace space = backend::execution_space_on(stream->native());

  std::vector<double> bare;
  std::vector<double> tasks;
  std::vector<double> bookkeeping;
  for (int i = 0; i < repetitions; ++i) {
    bare.push_back(
        microseconds_per_link([&] { launch_empty_kernel(space, view); }, [&] { space.fence(); }));
    tasks.push_back(
        microseconds_per_link([&] { lane.submit("empty", empty_kernel, inout(x)); }, drain));
    bookkeeping.push_back(
        microseconds_per_link([&] { lane.submit("none", no_kernel, inout(x)); }, drain));
  }
  std::printf("%s\nmedians of %d chains of %d, in microseconds a link\n",
              job.placement()[0].c_str(), repetitions, chain_length);
  std::printf("bare Kokkos launch  %6.2f\n", median(bare));
  std::printf("task with a launch  %6.2f  (%.2fx)\n", median(tasks), median(tasks) / median(bare));
  std::printf("task with none      %6.2f\n", median(bookkeeping));
} catch (const std::exception& error) {
  end_job(error);
}
