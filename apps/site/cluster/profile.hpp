// A site profile: a cluster's scheduler and its GPU models. docs/clusters.md describes the file.
#pragma once

#include <filesystem>

#include "apps/site/cluster/words.hpp"

namespace runnel::site::cluster {

namespace fs = std::filesystem;

enum class Scheduler { none, slurm, pbs };

/// As a profile spells it.
const std::string& name_of(Scheduler scheduler);
std::optional<Scheduler> scheduler_named(std::string_view name);

/// Beside letters and digits, what a name in a scheduler's directive may hold. With @, a PBS queue
/// would be on another server, whose jobs could not be followed from here.
inline constexpr std::string_view directive_signs = "_-.,:=/";
inline constexpr std::string_view account_signs = "_-.,:=/@";

inline constexpr int most_gpus_per_node = 1024;
inline constexpr int most_cores = 65'536;
inline constexpr int most_gib_per_gpu = 65'536;

struct Model {
  std::string name;
  std::string target;
  std::string partition;
  std::string request;  ///< Without the count: "gpu:A100" for Slurm, "gpu_type=v100" for PBS.
  std::string constraint;
  std::string account;
  int gpus_per_node = 1;
  int cores_per_node = 0;      ///< 0 if not given.
  int memory_gib_per_gpu = 0;  ///< Of the host; 0 leaves it to the scheduler.
  int time_limit_seconds = 3600;
  Words directives;
  Words modules;
  Words launcher;
  Words build_options;
  std::string kokkos;
  std::string build_dir;
};

struct Profile {
  std::string name;
  Scheduler scheduler = Scheduler::none;
  int max_queued_jobs = 20;
  std::vector<Model> models;

  /// Keeps only the named models, or all if none is named. Throws InputError for an unknown one.
  void keep_models(const Words& names);
};

/// Throws InputError with the file, the line and the cause.
Profile parse_profile(const std::string& file, std::string_view text);
Profile read_profile(const fs::path& file);

}  // namespace runnel::site::cluster
