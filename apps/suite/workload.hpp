// What a case of the suite runs.
#pragma once

#include <functional>

#include "apps/session/session.hpp"

namespace runnel::apps {

/// The ranks that work together.
enum class Scope {
  job,     ///< All, on one problem.
  device,  ///< One for each device, alone.
  link     ///< All, of which there must be two or more.
};

/// Where a workload runs. It outlives the trials.
struct Bench {
  const ProcessGrid& grid;
  FreeMemory free;
  Meter& meter;
};

/// One timed and verified run. It is collective over the grid, and the status is the same on all.
using Trial = std::function<Record()>;

struct Workload {
  std::string summary;
  std::function<Trial(const Bench&)> prepare;
  /// Throws EnvironmentError, with the sizes, unless it fits.
  std::function<void(const FreeMemory&)> require_room = [](const FreeMemory& /*free*/) {};
  std::function<void(RuntimeOptions&)> configure = [](RuntimeOptions& /*options*/) {};
  Scope scope = Scope::job;
};

/// How long a trial of quick operations lasts: enough for the clock, or for a GPU's power sensor.
inline constexpr double brief_seconds = 0.04;
inline constexpr double sustained_seconds = 0.3;

Workload hpl_workload(Index n);
Workload blocksparse_workload(const std::string& preset, Index molecules, double trial_seconds);

enum class Material { lj, ions, eam };
/// An fcc crystal of 4 cells^3 atoms.
Workload md_workload(Material material, Index cells, Index steps);

Workload gemm_probe();
Workload memory_probe();
Workload host_to_device_probe();
Workload device_to_host_probe();
Workload launch_probe();

enum class Senders { one, whole_node };
Workload latency_probe();
Workload message_rate_probe(Senders senders);
Workload bandwidth_probe(Senders senders);

}  // namespace runnel::apps
