#include "runnel/md/forces/pair/registry.hpp"

#include "runnel/support/error.hpp"

namespace runnel::md {
using namespace internal;

const std::vector<std::string>& pair_style_names() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all;
    for_each_style([&](auto id) { all.emplace_back(Style<decltype(id)::value>::name); });
    return all;
  }();
  return names;
}

const PairSyntax& internal::syntax_of(PairStyle style) {
  static const std::vector<PairSyntax> syntaxes = [] {
    std::vector<PairSyntax> all{
        {"none", {"epsilon", "sigma"}, 1, false, false, false, false, nullptr}};
    for_each_style([&](auto id) {
      using Each = Style<decltype(id)::value>;
      static_assert(Each::coefficient_names.size() <= LennardJones().others.size());
      all.push_back({std::string(Each::name),
                     {Each::coefficient_names.begin(), Each::coefficient_names.end()},
                     Each::most_cutoffs,
                     Each::uses_charges,
                     Each::is_screened,
                     Each::needs_mesh,
                     Each::is_switched,
                     Each::read_arguments});
    });
    return all;
  }();
  const auto number = static_cast<std::size_t>(style);
  if (number < syntaxes.size()) return syntaxes[number];
  throw UsageError("no header in md/forces/pair/styles/ defines pair style " +
                   std::to_string(number));
}

}  // namespace runnel::md
