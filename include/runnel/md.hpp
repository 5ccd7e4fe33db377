// Molecular dynamics, on the runtime. See docs/md.md.
#pragma once

#include "core/job/job.hpp"
#include "md/input/lammps/data_file.hpp"
#include "md/input/lammps/eam_file.hpp"
#include "md/input/lammps/interpreter.hpp"
#include "md/input/lattice.hpp"
#include "md/input/velocities.hpp"
#include "md/output/data_writer.hpp"
#include "md/simulation.hpp"
#include "md/verify/direct_sum.hpp"
