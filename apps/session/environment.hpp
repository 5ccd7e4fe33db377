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
  bool is_incompatible;  ///< Another MPI family, or another major version of the toolkit.
};

/// Patch releases do not count, nor do modules that the build did not have.
std::vector<SoftwareChange> software_changes(const Software& built, const Software& now);

/// How many ranks the launcher says that it started, if it says.
std::optional<int> ranks_launched();

/// The complaint, if the launcher started several ranks and MPI knows of one.
std::optional<std::string> foreign_launcher(std::optional<int> launched, int ranks);

/// The git commit that the build was configured at; empty outside a checkout.
std::string source_revision();

/// Such as "Open MPI 4.1.4", from the text of MPI_Get_library_version.
std::string short_mpi_name(const std::string& library_version);

}  // namespace runnel::apps
