#pragma once

#include <string>
#include <vector>

namespace runnel::apps {

/// Runs `runnel` with these arguments, and returns its exit code.
int run_command(const std::vector<std::string>& arguments);

}  // namespace runnel::apps
