#include "apps/site/cluster/discovery/nodes.hpp"

#include <fmt/format.h>

#include "apps/site/cluster/shell.hpp"

namespace runnel::site::cluster {
namespace {

constexpr std::size_t most_nodes = 200'000;

/// Continues each of the starts with each number of a list such as "111,169-170".
Words continued(const Words& starts, std::string_view ranges) {
  Words names;
  for (const std::string& range : split_at(ranges, ",")) {
    const Words ends = split_at(range, "-");
    const auto first = ends.empty() ? std::nullopt : parse_count(ends.front(), 1'000'000'000);
    const auto last = ends.empty() ? std::nullopt : parse_count(ends.back(), 1'000'000'000);
    if (!first || !last || *last < *first || ends.size() > 2) return {};
    if (names.size() + starts.size() * (*last - *first + 1) > most_nodes) return {};
    for (const std::string& start : starts) {
      for (int number = *first; number <= *last; ++number) {
        names.push_back(fmt::format("{}{:0{}}", start, number, ends.front().size()));
      }
    }
  }
  return names;
}

/// Returns no names if the pattern is malformed.
Words expand_pattern(std::string_view pattern) {
  Words names(1);
  while (true) {
    const auto open = pattern.find('[');
    for (std::string& name : names) name += pattern.substr(0, open);
    if (open == std::string_view::npos) return names;
    const auto close = pattern.find(']', open);
    if (close == std::string_view::npos) return {};
    names = continued(names, pattern.substr(open + 1, close - open - 1));
    pattern.remove_prefix(close + 1);
  }
}

Scheduler installed_scheduler() {
  if (is_installed("scontrol")) return Scheduler::slurm;
  if (is_installed("pbsnodes")) return Scheduler::pbs;
  throw EnvironmentError(
      "neither Slurm's scontrol nor PBS's pbsnodes is on the PATH. Pass their saved output with "
      "--from FILE, or use the profile 'local'");
}

}  // namespace

std::optional<int> parse_count(std::string_view word, int most) {
  const auto value = parse_integer(word);
  return value && *value >= 0 && *value <= most ? std::optional<int>(*value) : std::nullopt;
}

Words expand_host_list(const std::string& list) {
  Words names;
  for (const std::string& pattern : split_at(list, ",")) {
    const Words more = expand_pattern(pattern);
    names.insert(names.end(), more.begin(), more.end());
    if (more.empty() || names.size() > most_nodes) {
      throw InputError(fmt::format("'{}' is not a list of up to {} nodes", list, most_nodes));
    }
  }
  return names;
}

int Node::gpu_count() const {
  int total = 0;
  for (const auto& [type, count] : gpus) total += count;
  return total;
}

bool Node::takes_jobs() const {
  static const Words out_of_service = split_words(
      "down drain drained draining drng fail failg failing future futr inval invalid_reg maint "
      "maintenance not_responding offline stale unk unknown unresolvable");
  for (const std::string& word : split_at(lower_case(state), "+,-~#!%$@^ ")) {
    // Slurm marks a node that does not answer with a star.
    if (contains(out_of_service, word) || word.back() == '*') return false;
  }
  return true;
}

Node& Cluster::node(const std::string& name) {
  if (name.empty() || !is_made_of(name, "_-.")) {
    throw InputError(fmt::format("'{}' is not a node's name", name));
  }
  if (nodes.size() > most_nodes) throw InputError(fmt::format("over {} nodes", most_nodes));
  return nodes[name];
}

Cluster parse_cluster(const TextFile& file) {
  const std::string text = file.text();
  if (has_part(text, "resources_available.")) return parse_pbsnodes(file);
  return has_part(text, "NodeName=") ? parse_scontrol(file) : parse_sinfo(file);
}

Cluster look_at_cluster(const std::string& file, std::optional<Scheduler> scheduler) {
  if (!file.empty()) {
    Cluster cluster = parse_cluster(TextFile::from_text(file, read_file(file)));
    if (scheduler.value_or(cluster.scheduler) == cluster.scheduler) return cluster;
    throw InputError(fmt::format("{} comes from {}, not from the scheduler asked for", file,
                                 name_of(cluster.scheduler)));
  }
  if ((scheduler ? *scheduler : installed_scheduler()) == Scheduler::pbs) {
    return parse_pbsnodes(TextFile::from_text("pbsnodes", output_of("pbsnodes -a", "pbsnodes")));
  }
  return parse_scontrol(TextFile::from_text(
      "scontrol", output_of("scontrol show node && scontrol show partition", "scontrol")));
}

}  // namespace runnel::site::cluster
