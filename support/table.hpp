#pragma once

#include <string>
#include <vector>

namespace runnel {

/// The rows as lines, with their columns aligned.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace runnel
