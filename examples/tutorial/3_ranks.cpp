// Step 3 of docs/tutorial.md: each rank has an arc of the ring.
#include "heat.hpp"

int main(int argc, char** argv) try {
  JobOptions job_options;
  job_options.share_devices = has_flag(argc, argv, "--share-devices");
  const Job job(job_options);
  Runtime runtime;
  auto compute = runtime.device_lane("compute");

  auto network = runtime.comm_lane("network");
  const int rank = network.rank();
  const int ranks = network.ranks();
  const int left = (rank + ranks - 1) % ranks;
  const int right = (rank + 1) % ranks;
  const Index first_cell = ring_cells * rank / ranks;
  const Index n = ring_cells * (rank + 1) / ranks - first_cell;

  auto now = runtime.vector<double>("now", n + 2);
  auto next = runtime.vector<double>("next", n + 2);
  const Range own{1, n + 1};
  const Range first{1, 2};
  const Range last{n, n + 1};
  const Range left_ghost{0, 1};
  const Range right_ghost{n + 1, n + 2};

  compute.submit("start wave", start_wave, out(now.slice(own)), first_cell);
  for (int step = 0; step < steps; ++step) {
    network.submit("to left", Exchange{left, right}, in(now.slice(first)),
                   out(now.slice(right_ghost)));
    network.submit("to right", Exchange{right, left}, in(now.slice(last)),
                   out(now.slice(left_ghost)));
    compute.submit("diffuse", diffuse, in(now), out(next.slice(own)));
    std::swap(now, next);
  }
  check(compute.download(now.slice(own)), first_cell, steps);
} catch (const std::exception& error) {
  end_job(error);
}
