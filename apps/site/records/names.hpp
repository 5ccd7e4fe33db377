// What a record solved, and on what. These names decide which records can be compared.
#pragma once

#include "apps/site/records/reader.hpp"

namespace runnel::site {

/// Returns the suite's name for the case. Any other run is named after its problem, as in
/// "hpl-16384 nb=512 1x2", so that the tests of one input file stay apart.
std::string case_of(const Record& record);

/// Returns "tuned" or "portable", or for an imported log the name of its program.
std::string kernels_of(const Record& record);
inline bool is_imported(const Record& record) { return !record.at("/imported").is_null(); }

/// Names what ran it, such as "h100, NVIDIA H100 80GB HBM3, 4 ranks".
std::string platform_of(const Record& record, double ranks);
inline std::string platform_of(const Record& record) { return platform_of(record, record.ranks()); }

/// Returns the record's `problem` without the settings, such as NB, that only change the speed.
Json problem_solved(const Record& record);

}  // namespace runnel::site
