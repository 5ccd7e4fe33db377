// Runnel's runtime: tasks on device, host and comm lanes. See docs/runtime.md.
#pragma once

#include "core/comm/grid_lanes.hpp"
#include "core/job/job.hpp"
#include "core/runtime_views.hpp"
