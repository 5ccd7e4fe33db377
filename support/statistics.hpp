// Statistics that one wild measurement does not move.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

namespace runnel {

/// Returns NaN if there are no values.
inline double median(std::vector<double> values) {
  if (values.empty()) return NAN;
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2] / 2 + values[values.size() / 2] / 2;
}

/// The median absolute deviation over the median, scaled so that for normal noise it is the
/// relative standard deviation. A single value has a spread of 0.
inline double spread(std::vector<double> values) {
  const double middle = median(values);
  for (double& value : values) value = std::abs(value - middle);
  return 1.4826 * median(values) / middle;
}

}  // namespace runnel
