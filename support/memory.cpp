#include "runnel/support/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <new>
#include <optional>

namespace runnel {
namespace {

namespace fs = std::filesystem;

/// Reads the number after `label` in one of the kernel's files, or the first if there is no label.
std::optional<std::size_t> number_in(const fs::path& file, const std::string& label = "") {
  std::ifstream stream(file);
  for (std::string word; word != label && stream >> word;) continue;
  std::size_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

std::size_t left_of(std::size_t limit, std::size_t used) { return limit - std::min(used, limit); }

struct CgroupVersion {
  const char* marker;  ///< What comes before the group in /proc/self/cgroup.
  const char* folder;
  const char* limit;
  const char* in_use;  ///< This count leaves out cached files, which the kernel can drop.
};

/// Every group from the top down to the process's own may set a limit.
std::size_t left_by_cgroups(const fs::path& root, const CgroupVersion& version) {
  std::size_t least = SIZE_MAX;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    if (line.find(version.marker) == std::string::npos) continue;
    fs::path group = root / version.folder;
    for (const fs::path& part : fs::path(line.substr(line.find('/')))) {
      group /= part.relative_path();
      const std::size_t limit = number_in(group / version.limit).value_or(SIZE_MAX);
      const std::size_t used = number_in(group / "memory.stat", version.in_use).value_or(0);
      least = std::min(least, left_of(limit, used));
    }
  }
  return least;
}

struct OutOfMemory : std::bad_alloc {
  const char* what() const noexcept override {
    return "out of memory; use a smaller input, or allow more (ulimit -v, the job's request)";
  }
};

}  // namespace

std::size_t spare_memory(const std::string& root) {
  constexpr std::size_t kibibyte = 1024;
  const fs::path proc = fs::path(root) / "proc";
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::size_t available =
      number_in(proc / "meminfo", "MemAvailable:").value_or(installed / kibibyte) * kibibyte;
  const std::size_t mapped = number_in(proc / "self/status", "VmSize:").value_or(0) * kibibyte;
  rlimit address_space{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &address_space);
  return std::min({available, left_of(address_space.rlim_cur, mapped),
                   left_by_cgroups(root, {"0::/", "sys/fs/cgroup", "memory.max", "anon"}),
                   left_by_cgroups(root, {":memory:/", "sys/fs/cgroup/memory",
                                          "memory.limit_in_bytes", "total_rss"})});
}

void explain_failed_allocations() {
  std::set_new_handler([] { throw OutOfMemory(); });
}

}  // namespace runnel
