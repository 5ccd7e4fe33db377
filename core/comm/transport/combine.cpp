#include "runnel/core/comm/transport/combine.hpp"

#include "runnel/core/device/device_context.hpp"

namespace runnel::internal {
namespace {

template <class T>
struct CombineElement {
  KOKKOS_INLINE_FUNCTION void operator()(Index i) const {
    const T* terms = reinterpret_cast<const T*>(all.terms) + i;
    T total = terms[all.first * all.count];
    for (int rank = 1, place = all.first; rank < all.ranks; ++rank) {
      place = place + 1 < all.ranks ? place + 1 : 0;
      const T term = terms[place * all.count];
      const Reduction reduction = all.how.reduction;
      total = reduction == Reduction::sum   ? total + term
              : reduction == Reduction::min ? smaller(total, term)
                                            : larger(total, term);
    }
    reinterpret_cast<T*>(all.result)[i] = total;
  }

  Combination all;
};

template <class Run>
void with_element_type(const Combination& all, Run run) {
  const bool wide = all.how.element_bytes == 8;
  switch (all.how.number) {
    case Number::real:
      return wide ? run(CombineElement<double>{all}) : run(CombineElement<float>{all});
    case Number::signed_integer:
      return wide ? run(CombineElement<std::int64_t>{all}) : run(CombineElement<std::int32_t>{all});
    case Number::unsigned_integer:
      return wide ? run(CombineElement<std::uint64_t>{all})
                  : run(CombineElement<std::uint32_t>{all});
  }
}

}  // namespace

void combine_on_host(const Combination& combination) {
  with_element_type(combination, [&](const auto& combine) {
    for (Index i = 0; i < combination.count; ++i) combine(i);
  });
}

void combine_on_device(DeviceContext& device, const Combination& combination) {
  with_element_type(combination, [&](const auto& combine) {
    device.for_each("combine", combination.count, combine);
  });
}

}  // namespace runnel::internal
