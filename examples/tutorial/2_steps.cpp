// Step 2 of docs/tutorial.md: time steps, on parts of buffers.
#include "heat.hpp"

int main() try {
  const Job job;
  Runtime runtime;
  auto compute = runtime.device_lane("compute");

  const Index n = ring_cells;
  auto now = runtime.vector<double>("now", n + 2);
  auto next = runtime.vector<double>("next", n + 2);
  const Range own{1, n + 1};
  const Range first{1, 2};
  const Range last{n, n + 1};
  const Range left_ghost{0, 1};
  const Range right_ghost{n + 1, n + 2};

  compute.submit("start wave", start_wave, out(now.slice(own)), 0);
  for (int step = 0; step < steps; ++step) {
    compute.copy(now.slice(first), now.slice(right_ghost));
    compute.copy(now.slice(last), now.slice(left_ghost));
    compute.submit("diffuse", diffuse, in(now), out(next.slice(own)));
    std::swap(now, next);
  }
  check(compute.download(now.slice(own)), 0, steps);
} catch (const std::exception& error) {
  end_job(error);
}
