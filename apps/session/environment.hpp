// The software that a program was built with, and the software that it finds when it runs.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace runnel::apps {

struct Software {
  std::string mpi;      ///< Such as "Open MPI 4.1.4".
  std::string toolkit;  ///< The GPU toolkit's version, such as "12.9"; empty for the host.
  std::vector<std::string> modules;
};

Software software_at_build();
Software software_now();

struct SoftwareChange {
  std::string text;      ///< What differs, and what to do.
  bool is_incompatible;  ///< The MPI's family or the toolkit's major version differs.
};

/// Lists the differences that matter. Patch releases do not, nor do modules that the build lacked.
std::vector<SoftwareChange> software_changes(const Software& built, const Software& now);

/// Returns the number of ranks that the launcher says it started, if it says so.
std::optional<int> ranks_launched();

/// Returns a warning if the launcher started several ranks, but MPI knows of only one.
std::optional<std::string> foreign_launcher(std::optional<int> launched, int ranks);

/// Shortens the text of MPI_Get_library_version to a name such as "Open MPI 4.1.4".
std::string short_mpi_name(const std::string& library_version);

}  // namespace runnel::apps
