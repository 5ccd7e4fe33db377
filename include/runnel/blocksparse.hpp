// Distributed block-sparse matrices, on the runtime. See docs/blocksparse.md.
#pragma once

#include "blocksparse/distribution/exchange.hpp"
#include "blocksparse/distribution/ownership.hpp"
#include "blocksparse/io/matrix_market.hpp"
#include "blocksparse/matrix/algebra.hpp"
#include "blocksparse/matrix/measures.hpp"
#include "blocksparse/multiply.hpp"
#include "blocksparse/purify.hpp"
#include "core/job/job.hpp"
