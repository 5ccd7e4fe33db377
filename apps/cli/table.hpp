#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

namespace runnel {

/// Joins the rows into lines, with their columns aligned on the left.
inline std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      widths[column] = std::max(widths[column], row[column].size());
    }
  }
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      table += fmt::format("{:{}}", row[column], widths[column] + 2);
    }
    table.erase(table.find_last_not_of(' ') + 1);
    table += '\n';
  }
  return table;
}

}  // namespace runnel
