#include "runnel/blocksparse/local_multiply.hpp"

#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse::internal {

LocalMultiply::LocalMultiply(Runtime& runtime, const Factors& all, const BlockMatrix& old_c,
                             const MultiplyOptions& options, LocalPlan& plan)
    : runtime_(runtime), all_(all), old_c_(old_c), options_(options), plan_(plan) {}

void LocalMultiply::add(int stage, const Factors& panels) {
  if (panels.a.blocks() == 0 || panels.b.blocks() == 0) return;
  if (!std::exchange(plan_.has_chosen_method, true)) {
    plan_.dense = plan_dense(runtime_, all_.a, all_.b, options_, old_c_.symmetry);
  }
  if (plan_.dense) {
    add_densely(panels);
  } else {
    add_by_stacks(stage, panels);
  }
  c_is_written_ = true;
}

MultiplyResult LocalMultiply::result() {
  if (!c_is_written_) {  // There are no products, but beta still applies.
    Factors none = all_;
    none.a.values = none.b.values = runtime_.vector<double>("block values", 0);
    add_by_stacks(0, none);
  }
  statistics_.flops += plan_.dense_flops;
  statistics_.dense_flops = plan_.dense_flops;
  return {c(), statistics_};
}

const BlockMatrix& LocalMultiply::c() {
  if (c_) return *c_;
  if (!plan_.c) {
    const bool with_old = options_.beta != 0;
    std::optional<DepthTable> depths;
    if (plan_.dense) depths = depth_table(runtime_, all_.a, all_.b, *plan_.dense);
    const Pattern pattern = options_.retain_sparsity ? old_c_.pattern
                            : depths ? product_pattern(runtime_, all_, *depths, old_c_, with_old)
                                     : product_pattern(runtime_, all_, old_c_, with_old);
    plan_.c = laid_out(runtime_, old_c_.row_blocking, old_c_.column_blocking, pattern);
    plan_.c_values = index_lane(runtime_).download_last(plan_.c->offsets);
    if (depths) {
      plan_.dense_flops = flops_within(runtime_, *depths, *plan_.c);
      plan_.row_starts = index_lane(runtime_).download(pattern.row_starts);
    }
  }
  c_ = plan_.c;
  c_->values = runtime_.vector<double>("block values", plan_.c_values);
  return *c_;
}

void LocalMultiply::add_densely(const Factors& panels) {
  // A stage has only some of k, and its dense copies leave out the rest.
  std::optional<DensePlan> of_stage;
  if (panels.a.blocks() < all_.a.blocks()) {
    MultiplyOptions options = options_;
    options.dense = Dense::always;
    of_stage = plan_dense(runtime_, panels.a, panels.b, options, Symmetry::none);
  }
  const auto target = [&] {
    const BlockMatrix& result = c();
    return c_is_written_ ? DenseTarget{result, plan_.row_starts, 1, result}
                         : DenseTarget{result, plan_.row_starts, options_.beta, old_c_};
  };
  statistics_.dense_gemms += multiply_densely(runtime_, of_stage ? *of_stage : *plan_.dense,
                                              options_.alpha, panels.a, panels.b, target);
}

void LocalMultiply::add_by_stacks(int stage, const Factors& panels) {
  const Addend addend = c_is_written_        ? Addend::c
                        : options_.beta != 0 ? Addend::old_c
                                             : Addend::nothing;
  StackMultiply& stacks =
      plan_.stacks.try_emplace(stage, runtime_, panels, c(), addend, options_, plan_.kept_bytes)
          .first->second;
  stacks.run(runtime_, panels, old_c_, c(), options_);
  statistics_ += stacks.statistics();
  if (plan_.kept_bytes == 0) plan_.stacks.clear();
}

}  // namespace runnel::blocksparse::internal
