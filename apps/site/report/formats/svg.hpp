// Inline drawings. Places are percentages, so a drawing fits any width and its text keeps its size.
#pragma once

#include "apps/site/records/printing.hpp"
#include "apps/site/report/document.hpp"

namespace runnel::site::report {

std::string classes_of(const Style& style);

/// `scale` is the value at the full width.
std::string draw(const Bar& bar, double scale);
std::string draw(const Plot& plot);

}  // namespace runnel::site::report
