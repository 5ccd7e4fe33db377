#include "runnel/md/model/eam_tables.hpp"

#include <algorithm>

namespace runnel::md {

std::vector<Cubic> interpolate(const std::vector<double>& values) {
  const auto last = static_cast<Index>(values.size()) - 1;
  const auto slope = [&](Index i) {
    if (i >= 2 && i <= last - 2) {
      return (values[i - 2] - values[i + 2] + 8 * (values[i + 1] - values[i - 1])) / 12;
    }
    const Index before = std::max<Index>(i - 1, 0);
    const Index after = std::min(i + 1, last);
    return (values[after] - values[before]) / static_cast<double>(after - before);
  };
  std::vector<Cubic> cubics;
  for (Index i = 0; i < last; ++i) {
    const double rise = values[i + 1] - values[i];
    cubics.push_back({values[i], slope(i), 3 * rise - 2 * slope(i) - slope(i + 1),
                      slope(i) + slope(i + 1) - 2 * rise});
  }
  cubics.push_back({values[last], slope(last), 0, 0});
  return cubics;
}

}  // namespace runnel::md
