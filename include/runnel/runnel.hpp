// Runnel's runtime: tasks on device, host and comm lanes. See docs/runtime.md.
#pragma once

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/core/device/foreign_stream.hpp"
#include "runnel/core/job/job.hpp"
#include "runnel/core/runtime_views.hpp"
