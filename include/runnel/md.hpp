// Molecular dynamics, on the runtime. See docs/md.md.
#pragma once

#include "core/job.hpp"
#include "md/direct_sum.hpp"
#include "md/input/data_file.hpp"
#include "md/input/eam_file.hpp"
#include "md/input/interpreter.hpp"
#include "md/input/lattice.hpp"
#include "md/input/velocities.hpp"
#include "md/output/data_writer.hpp"
#include "md/simulation.hpp"
