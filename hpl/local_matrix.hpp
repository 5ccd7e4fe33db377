// A rank's part of the matrix, and of each step.
#pragma once

#include <vector>

#include "runnel/core/comm/grid_lanes.hpp"
#include "runnel/hpl/lu.hpp"
#include "runnel/hpl/memory_plan.hpp"
#include "runnel/hpl/phases.hpp"

namespace runnel::hpl::internal {

template <class Real>
Matrix<Real> padded_matrix(Runtime& runtime, const char* name, Index rows, Index columns) {
  return runtime.matrix<Real>(name, padded(rows), columns).slice({0, rows});
}

/// One update of the trailing matrix, as a rank sees it.
struct Step {
  Index index;
  Range span;  ///< Its columns, and the rows of its diagonal block, in the whole matrix.
  // Local indices. `columns` and `top` are empty on ranks that hold none of the span's.
  Range columns;
  Range top;
  Range below;

  Index width() const { return span.size(); }
  Range rows() const { return {top.begin, below.end}; }
};

/// Some local columns, with all their local rows, wherever they are at the moment.
template <class Real>
struct Target {
  Range columns;
  Matrix<Real> by_rows;
  bool on_host;

  Matrix<Real> rows(Range range) const { return by_rows.block({0, by_rows.rows()}, range); }
};

/// It is stored by rows, so its blocks are named (columns, rows). A row swap then moves contiguous
/// memory, and the update is the GEMM that vendors run fastest, with one operand transposed.
template <class Real>
class LocalMatrix {
 public:
  LocalMatrix(const ProcessGrid& on, const Problem& whole, const MemoryPlan& memory)
      : grid(on),
        problem(whole),
        n(whole.n),
        plan(memory),
        rows(row_distribution(on, whole.block_size)),
        columns(column_distribution(on, whole.block_size)) {
    // Whole blocks, so that no diagonal block lies on both sides.
    const Index spilled = larger<Index>(local_columns() - plan.resident_columns, 0);
    host_columns_ = smaller(round_up(spilled, whole.block_size), local_columns());
    const Index resident = local_columns() - host_columns_;
    host_ = runtime()
                .template host_matrix<Real>("matrix", padded(host_columns_), local_rows())
                .slice({0, host_columns_});
    device_ = runtime()
                  .template matrix<Real>("matrix", padded(resident), local_rows())
                  .slice({0, resident});
  }

  Runtime& runtime() const { return grid.runtime(); }
  Index local_rows() const { return rows.before(n); }
  Index local_columns() const { return columns.before(n); }
  Index widest_step() const { return plan.step_width; }
  Index widest_panel() const { return internal::widest_panel(problem, plan.step_width); }

  /// The runs of the span's columns that this rank holds.
  std::vector<Range> own_columns(Range span) const {
    std::vector<Range> runs;
    for (const Range run : cut_by_owner(problem, span)) {
      if (columns.owns(run.begin)) runs.push_back(run);
    }
    return runs;
  }

  /// Local columns below this one are in host memory.
  Index host_columns() const { return host_columns_; }
  bool on_host(Range part) const { return part.begin < host_columns_; }
  Range host_part(Range part) const { return {part.begin, smaller(part.end, host_columns_)}; }
  Range device_part(Range part) const { return {larger(part.begin, host_columns_), part.end}; }
  HostMatrix<Real> host_block(Range part, Range of_rows) const {
    return host_.block(part, of_rows);
  }

  /// The columns must all lie on one side. Kernels reach those on the host across the bus.
  Matrix<Real> block(Range part, Range of_rows) const {
    if (on_host(part)) return mapped(host_block(part, of_rows));
    return device_.block({part.begin - host_columns_, part.end - host_columns_}, of_rows);
  }

  Target<Real> target(Range part) const {
    return {part, block(part, {0, local_rows()}), on_host(part)};
  }

  Step step(Index index, Range span) const {
    return {index, span, columns.local_part(span), rows.local_part(span),
            rows.local_part({span.end, n})};
  }

  const ProcessGrid grid;
  const Problem problem;
  const Index n;
  const MemoryPlan plan;
  const Distribution rows;
  const Distribution columns;

 private:
  Index host_columns_;
  HostMatrix<Real> host_;
  Matrix<Real> device_;
};

}  // namespace runnel::hpl::internal
