// The doctor's rules.
#pragma once

#include "apps/doctor/facts.hpp"
#include "runnel/core/job/job.hpp"
#include "runnel/core/job/placement.hpp"

namespace runnel::apps {

/// An error would stop or falsify a run, a warning may slow or upset it, and a note is harmless.
enum class Severity { error, warning, note };

struct Finding {
  Severity severity;
  std::string text;  ///< What is wrong, and what to do.
  std::vector<int> ranks;
};

struct Setting {
  internal::BuiltFor built_for;  ///< With no architecture for a host build.
  Software built_with;
  JobOptions options;
  bool under_slurm = false;
};

/// The GPU that a Job would give each rank; null for a rank that sees none.
std::vector<const VisibleGpu*> gpus_of(const std::vector<RankFacts>& ranks);

/// The worst first. What holds for several ranks is one finding.
std::vector<Finding> diagnose(const std::vector<RankFacts>& ranks, const Setting& setting);

}  // namespace runnel::apps
