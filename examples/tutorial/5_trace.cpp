// Step 5 of docs/tutorial.md: a trace, and a shuffled schedule.
#include "heat.hpp"

void update(DeviceLane& lane, const Vector<double>& now, const Vector<double>& next, Range cells) {
  const Range with_neighbors{cells.begin - 1, cells.end + 1};
  lane.submit("diffuse", diffuse, in(now.slice(with_neighbors)), out(next.slice(cells)));
}

int main(int argc, char** argv) try {
  JobOptions job_options;
  job_options.share_devices = has_flag(argc, argv, "--share-devices");
  const Job job(job_options);

  RuntimeOptions options;
  options.trace_file = "heat.json";
  options.one_lane = has_flag(argc, argv, "--one-lane");
  if (has_flag(argc, argv, "--shuffle")) options.stream_order = StreamOrder::random;
  Runtime runtime(options);
  auto compute = runtime.device_lane("compute");
  auto ends = runtime.device_lane("ends", Priority::high);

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
  const Range interior{2, n};
  const Range left_ghost{0, 1};
  const Range right_ghost{n + 1, n + 2};

  compute.submit("start wave", start_wave, out(now.slice(own)), first_cell);
  for (int step = 0; step < steps; ++step) {
    network.submit("to left", Exchange{left, right}, in(now.slice(first)),
                   out(now.slice(right_ghost)));
    network.submit("to right", Exchange{right, left}, in(now.slice(last)),
                   out(now.slice(left_ghost)));
    update(compute, now, next, interior);
    update(ends, now, next, first);
    update(ends, now, next, last);
    std::swap(now, next);
  }
  check(compute.download(now.slice(own)), first_cell, steps);
  runtime.write_trace();
} catch (const std::exception& error) {
  end_job(error);
}
