#pragma once

#include <string>

#include "runnel/md/model/system.hpp"

namespace runnel::md {

enum class Coefficients { none, own_type, all_pairs };

/// A LAMMPS data file, with every number exact.
std::string data_file_text(const System& system, Coefficients coefficients);

}  // namespace runnel::md
