// One rank's part of a multiply: C's pattern is found once, and each stage is added in place.
#pragma once

#include <map>

#include "runnel/blocksparse/dense/dense.hpp"
#include "runnel/blocksparse/stack_multiply.hpp"

namespace runnel::blocksparse::internal {

/// What follows from the patterns alone, if there is no filter. It is filled in as it is needed.
struct LocalPlan {
  /// The memory in which each stage may keep its stacks. With none, no stage is remembered.
  Index kept_bytes = 0;

  bool has_chosen_method = false;
  std::optional<DensePlan> dense;
  std::optional<BlockMatrix> c;  ///< It has no values.
  Index c_values = 0;
  std::vector<Index> row_starts;  ///< Those of C, for the dense GEMMs.
  Index dense_flops = 0;
  std::map<int, StackMultiply> stacks;
};

class LocalMultiply {
 public:
  /// `all` has the index of every stage's blocks, and needs no values. The arguments must outlive
  /// it.
  LocalMultiply(Runtime& runtime, const Factors& all, const BlockMatrix& old_c,
                const MultiplyOptions& options, LocalPlan& plan);

  void add(int stage, const Factors& panels);

  /// alpha A B + beta C, once every stage has been added.
  MultiplyResult result();

 private:
  /// The first call finds its pattern, and allocates its values.
  const BlockMatrix& c();
  void add_densely(const Factors& panels);
  void add_by_stacks(int stage, const Factors& panels);

  Runtime& runtime_;
  const Factors& all_;
  const BlockMatrix& old_c_;
  const MultiplyOptions& options_;
  LocalPlan& plan_;
  std::optional<BlockMatrix> c_;
  bool c_is_written_ = false;
  Statistics statistics_;
};

}  // namespace runnel::blocksparse::internal
