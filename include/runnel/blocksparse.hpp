// Distributed block-sparse matrices, on the runtime. See docs/blocksparse.md.
#pragma once

#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/distribution/ownership.hpp"
#include "runnel/blocksparse/io/matrix_market.hpp"
#include "runnel/blocksparse/matrix/algebra.hpp"
#include "runnel/blocksparse/matrix/measures.hpp"
#include "runnel/blocksparse/multiply.hpp"
#include "runnel/blocksparse/purify.hpp"
#include "runnel/core/job/job.hpp"
