// Turns a task's arguments into the list of its uses and the values that its body receives.
#pragma once

#include <tuple>
#include <vector>

#include "runnel/core/engine/lane_handles.hpp"
#include "runnel/core/views.hpp"

namespace runnel::internal {

inline void declare(std::vector<Use>& uses, const Region& region, Mode mode) {
  uses.push_back({&region.checked_storage(), region.area, mode});
}

template <Memory Lane>
struct AsViews {
  template <class T, int Rank, Memory Where>
  auto operator()(std::vector<Use>& uses, const Access<T, Rank, Where>& access) const {
    static_assert(Lane == Memory::device || Where == Memory::host,
                  "a host task cannot use a device buffer; copy it to a host buffer first");
    declare(uses, access.region, access.mode);
    return view_of(access);
  }
};

struct AsMessages {
  const CommHandle& lane;

  template <class T, int Rank, Memory Where>
  Message<T> operator()(std::vector<Use>& uses, const Access<T, Rank, Where>& access) const {
    const Region& region = access.region;
    declare(uses, region, access.mode);
    return {reinterpret_cast<T*>(region.data()), static_cast<Index>(region.bytes() / sizeof(T)),
            lane.layout_of(region)};
  }
};

template <class Convert, class Value>
std::decay_t<const Value&> resolve(std::vector<Use>& /*uses*/, const Convert& /*convert*/,
                                   const Value& value) {
  return value;
}

template <class Convert, class T, int Rank, Memory Where>
int resolve(std::vector<Use>& /*uses*/, const Convert& /*convert*/,
            const Buffer<T, Rank, Where>& /*buffer*/) {
  static_assert(Rank < 0, "say how the task uses this buffer: in(x), out(x) or inout(x)");
  return 0;
}

template <class Convert, class T, int Rank, Memory Where>
auto resolve(std::vector<Use>& uses, const Convert& convert, const Access<T, Rank, Where>& access) {
  return convert(uses, access);
}

template <class Convert, class Struct, class... Arguments>
Struct resolve(std::vector<Use>& uses, const Convert& convert,
               const Bundle<Struct, Arguments...>& bundle) {
  return std::apply(
      [&](const Arguments&... arguments) { return Struct{resolve(uses, convert, arguments)...}; },
      bundle.arguments);
}

template <class Body, class... Values>
struct BoundBody {
  Body body;
  std::tuple<Values...> values;

  template <class Context>
  void operator()(Context& context) {
    static_assert(std::is_invocable_v<Body&, Context&, Values&...>,
                  "a body takes the lane's context, then one parameter for each argument; "
                  "in(x) gives const elements");
    std::apply([&](Values&... unpacked) { body(context, unpacked...); }, values);
  }
};

template <class Body, class Convert, class... Arguments>
auto bind(const Body& body, std::vector<Use>& uses, [[maybe_unused]] const Convert& convert,
          const Arguments&... arguments) {
  uses.reserve(sizeof...(arguments));
  return BoundBody<Body, decltype(resolve(uses, convert, arguments))...>{
      body, {resolve(uses, convert, arguments)...}};
}

}  // namespace runnel::internal
