#include "apps/doctor/doctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "apps/doctor/chart.hpp"
#include "apps/doctor/topology.hpp"
#include "apps/session/gpu_aware.hpp"
#include "runnel/backends/build_info.hpp"
#include "runnel/core/comm/ring_check.hpp"
#include "runnel/hpl/benchmark/benchmark.hpp"

namespace runnel::apps {
namespace {

constexpr double patience_seconds = 60;

Index errors_among(const std::vector<Finding>& findings) {
  return std::count_if(findings.begin(), findings.end(),
                       [](const Finding& finding) { return finding.severity == Severity::error; });
}

RuntimeOptions impatient(RuntimeOptions options) {
  options.watchdog_seconds = patience_seconds;
  return options;
}

void note_routes(const std::vector<RouteChoice>& routes, const std::vector<RankFacts>& ranks,
                 bool wants_peer_copies, RankFacts& own) {
  for (int peer = 0; peer < world_size(); ++peer) {
    const auto& [route, reason] = routes[peer];
    if (peer == world_rank()) continue;
    own.routes[name_of(route) + (reason.empty() ? "" : " (" + reason + ")")].push_back(peer);
    if (wants_peer_copies && ranks[peer].host == own.host && !reason.empty())
      own.no_peer_copies = reason;
  }
}

/// A small LU tries Kokkos, our own kernels and the vendor's BLAS at once.
void try_device_and_messages(const RuntimeOptions& options, const std::vector<RankFacts>& ranks,
                             RankFacts& own) {
  Runtime runtime(impatient(options));
  own.free_bytes = static_cast<double>(runtime.free_device_bytes());
  // Without this, a rank would count what one that shares its GPU allocates.
  internal::barrier(MPI_COMM_WORLD);
  const ProcessGrid alone(runtime, MPI_COMM_SELF);
  if (hpl::internal::run_benchmark(alone, 500, 100).status != Status::passed) {
    own.failure = "a small LU gave a wrong answer. Have the device and its driver checked";
  }
  note_routes(ring_routes(runtime), ranks, options.peer_copies, own);
  // Device pointers can crash MPI, so their trial comes after the report.
  if (!options.gpu_aware_mpi && !ring_messages_arrive(runtime)) {
    own.failure = "a message arrived damaged. Have the MPI and the network checked";
  }
}

}  // namespace

void run_doctor(const SessionOptions& options) {
  const Setting setting{{build::target, build::architecture, build::targets_by_architecture},
                        software_at_build(),
                        options.job,
                        std::getenv("SLURM_JOB_ID") != nullptr};
  RankFacts own = facts_of_this_rank();
  std::vector<RankFacts> ranks = facts_of_all_ranks(own);
  std::optional<Job> job;
  if (errors_among(diagnose(ranks, setting)) == 0) {
    try {
      job.emplace(options.job);
    } catch (const EnvironmentError& error) {
      own.failure = error.what();
    }
    if (job) try_device_and_messages(options.runtime, ranks, own);
    ranks = facts_of_all_ranks(own);
  }

  Session::say(fmt::format("Target {} ({}), {}\n\n{}\n", build::target, build::toolkit,
                           own.software.mpi, rank_table(ranks)));
  if (!own.routes.empty()) Session::say(route_table(ranks) + "\n");
  const std::vector<Finding> findings = diagnose(ranks, setting);
  for (const Finding& finding : findings) Session::say(format_finding(finding));
  if (build::has_gpu && !Topology::knows_numa_nodes)
    Session::say("This build has no hwloc, so ranks bound far from their GPU go unnoticed.");
  if (const Index errors = errors_among(findings); errors > 0)
    throw EnvironmentError(fmt::format("the doctor found {} error(s), listed above", errors));

  if (options.runtime.gpu_aware_mpi) require_gpu_aware_mpi(impatient(options.runtime));
  Session::say("Kernels on each device, and messages round the ranks, are right.");
  if (!options.runtime.gpu_aware_mpi) return;
  Session::say(build::has_gpu ? "MPI takes device memory, so --gpu-aware-mpi may be used."
                              : "A host build has no device memory for --gpu-aware-mpi to try.");
}

}  // namespace runnel::apps
