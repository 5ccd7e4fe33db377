// Distributed block-sparse matrices, on the runtime. See docs/blocksparse.md.
#pragma once

#include "blocksparse/algebra.hpp"
#include "blocksparse/exchange.hpp"
#include "blocksparse/matrix_market.hpp"
#include "blocksparse/measures.hpp"
#include "blocksparse/multiply.hpp"
#include "blocksparse/ownership.hpp"
#include "blocksparse/purify.hpp"
#include "core/job.hpp"
