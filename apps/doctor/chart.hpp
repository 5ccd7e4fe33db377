// What the doctor prints.
#pragma once

#include "apps/doctor/findings.hpp"

namespace runnel::apps {

/// Such as "0-3,8".
std::string format_ranges(const std::vector<int>& ascending);

/// A row for each rank.
std::string rank_table(const std::vector<RankFacts>& ranks);
std::string route_table(const std::vector<RankFacts>& ranks);

std::string format_finding(const Finding& finding);

}  // namespace runnel::apps
