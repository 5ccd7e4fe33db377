// Step 1 of docs/tutorial.md: one kernel on one lane.
#include "heat.hpp"

int main() try {
  const Job job;
  Runtime runtime;
  auto compute = runtime.device_lane("compute");
  const auto heat = runtime.vector<double>("heat", ring_cells);

  compute.submit("start wave", start_wave, out(heat), 0);
  check(compute.download(heat), 0, 0);
} catch (const std::exception& error) {
  end_job(error);
}
