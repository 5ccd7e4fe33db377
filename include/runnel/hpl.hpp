// Distributed LU with partial pivoting, on the runtime. See docs/hpl.md.
#pragma once

#include "runnel/hpl/lu.hpp"
#include "runnel/runnel.hpp"
