// How much of the host's memory this process may still take.
#pragma once

#include <cstddef>
#include <string>

namespace runnel {

/// Returns the least of what the machine has free, what `ulimit -v` leaves, and what the process's
/// control groups leave, which is how a scheduler holds a job to its request. Tests pass another
/// `root` in which to look for proc/ and sys/.
std::size_t spare_memory(const std::string& root = "/");

/// From now on, the std::bad_alloc of a failed `new` says in words what went wrong.
void explain_failed_allocations();

}  // namespace runnel
