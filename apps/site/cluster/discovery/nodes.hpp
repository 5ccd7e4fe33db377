// What a scheduler says about its nodes.
#pragma once

#include <map>

#include "apps/site/cluster/profile.hpp"
#include "runnel/support/text.hpp"

namespace runnel::site::cluster {

struct Node {
  /// Counts the GPUs by Slurm's name for their type. Under PBS, or with no type, the name is empty.
  std::map<std::string, int> gpus;
  Words features;  ///< Under PBS, each is "resource=value".
  Words partitions;
  int cores = 0;  ///< The CPUs that jobs may ask for; 0 if unknown.
  Index memory_mib = 0;
  std::string state;
  std::string why_uncounted;  ///< It is empty unless its GPUs could not be counted.

  int gpu_count() const;
  /// A job for a node that is down, drained or the like would wait for ever.
  bool takes_jobs() const;
};

struct Partition {
  std::optional<int> time_limit_seconds;
  bool is_up = true;
  bool is_default = false;
};

struct Cluster {
  Scheduler scheduler = Scheduler::none;
  std::map<std::string, Node> nodes;
  std::map<std::string, Partition> partitions;
  Words unread;  ///< The lines that made no sense, each with its place and cause.

  /// Adds the node if it is new. Throws InputError for a name that no script should hold.
  Node& node(const std::string& name);
};

/// Reads what `sinfo`, `scontrol show node` or `pbsnodes -a` printed. An odd line or node is noted
/// and costs no other.
Cluster parse_cluster(const TextFile& file);

/// Reads the file if one is named, and otherwise asks the scheduler, or whichever is installed.
Cluster look_at_cluster(const std::string& file, std::optional<Scheduler> scheduler);

Cluster parse_sinfo(const TextFile& file);
Cluster parse_scontrol(const TextFile& file);
Cluster parse_pbsnodes(const TextFile& file);

/// Expands a list such as "nid00[111,169-170],login1". Throws InputError if it is malformed.
Words expand_host_list(const std::string& list);

/// Returns the word's value if it is a whole number from 0 to `most`.
std::optional<int> parse_count(std::string_view word, int most);

}  // namespace runnel::site::cluster
