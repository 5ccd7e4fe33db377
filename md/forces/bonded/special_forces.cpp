// Special pairs use the pair style's own kernel, once for each of its two terms.
#include "runnel/md/forces/bonded/bonded.hpp"
#include "runnel/md/forces/pair/coefficient_table.hpp"
#include "runnel/md/forces/pair/registry.hpp"
#include "runnel/md/molecules/special_pairs.hpp"

namespace runnel::md::internal {
namespace {

template <PairStyle Id, class Number>
struct SpecialPair {
  using Real = Number;
  using Potential = Style<Id, Real>;
  using Coefficients = typename Potential::Coefficients;
  static constexpr int atoms = 2;
  static constexpr Tally energy = van_der_waals;

  Potential potential;
  MatrixView<const Coefficients> coefficients;
  MatrixView<const Coefficients> without_lennard_jones;
  VectorView<const PairWeights> weights;
  Real coulomb_constant;
  Real coulomb_cutoff2;

  KOKKOS_INLINE_FUNCTION TermForces<2, Real> operator()(int type, const Triple<Real> (&at)[2],
                                                        const int* rows, const Locator& all,
                                                        Math math) const {
    const auto weight = static_cast<Real>(weights(type).van_der_waals);
    const auto distance = Distance<Real>::of(at[1].squared(), true, math);
    Site<Real> one{all.tags(rows[0]).type, 0};
    Site<Real> other{all.tags(rows[1]).type, 0};
    PairTerm<Real> sum;
    if (weight != 0) {
      const PairTerm<Real> term =
          potential(coefficients(Index{one.type}, other.type), distance, one, other);
      sum = {weight * term.force_over_distance, weight * term.van_der_waals};
    }
    if constexpr (Potential::uses_charges) {
      one.scalar = static_cast<Real>(all.charges(rows[0]));
      other.scalar = static_cast<Real>(all.charges(rows[1]));
      add_coulomb(sum, static_cast<Real>(weights(type).coulomb), distance, one, other);
    }
    TermForces<2, Real> forces = repulsion(at[1], sum.force_over_distance, sum.van_der_waals);
    forces.coulomb = sum.coulomb;
    return forces;
  }

  KOKKOS_INLINE_FUNCTION void add_coulomb(PairTerm<Real>& sum, Real weight, Distance<Real> distance,
                                          Site<Real> one, Site<Real> other) const {
    const PairTerm<Real> term =
        potential(without_lennard_jones(Index{one.type}, other.type), distance, one, other);
    if constexpr (Potential::is_screened) {
      const Real bare = coulomb_constant * one.scalar * other.scalar * distance.inverse;
      const Real left_out = distance.squared < coulomb_cutoff2 ? (1 - weight) * bare : 0;
      sum.force_over_distance +=
          term.force_over_distance - left_out * distance.inverse * distance.inverse;
      sum.coulomb = term.coulomb - left_out;
    } else {
      sum.force_over_distance += weight * term.force_over_distance;
      sum.coulomb = weight * term.coulomb;
    }
  }
};

template <PairStyle Id, class Real>
TermTask task_for(Runtime& runtime, DeviceLane& lane, const System& system,
                  const DeviceTerms& pairs) {
  using Form = SpecialPair<Id, Real>;
  using Potential = typename Form::Potential;
  const auto table = [&](const PairSettings& settings) {
    return in(upload_coefficients<Potential>(runtime, lane, settings));
  };
  PairSettings charges_alone = system.pair;
  for (auto& row : charges_alone.given) {
    for (auto& pair : row) {
      if (pair) pair->epsilon = 0;
    }
  }
  const auto& special = system.topology.special;
  const auto weights =
      runtime.vector_from("special weights", std::vector(special.begin(), special.end()), lane);
  return pairs.task<Form>("special pairs",
                          bundle<Form>(Potential(system), table(system.pair), table(charges_alone),
                                       in(weights), Real(system.coulomb_constant()),
                                       Real(std::pow(system.pair.default_coulomb_cutoff, 2))));
}

}  // namespace

TermTask special_pair_task(Runtime& runtime, DeviceLane& lane, const System& system,
                           const Signatures& signatures) {
  if (system.topology[TermKind::bond].size() == 0) return {};
  const DeviceTerms terms(runtime, lane, signatures, [&](const Signature& signature) {
    std::vector<Term> acting;
    for (const Term& pair : signature.special_pairs) {
      if (has_force(system, pair.type)) acting.push_back(pair);
    }
    return acting;
  });
  TermTask task;
  for_each_style([&](auto id) {
    constexpr PairStyle each = decltype(id)::value;
    if constexpr (!std::is_base_of_v<EmbeddedAtomStyle, Style<each>>) {
      if (each != system.pair.style) return;
      // Only under a mesh do all special pairs have a force, and take much time.
      using Mixed = std::conditional_t<Style<each>::needs_mesh, float, double>;
      task = system.precision == ForcePrecision::mixed
                 ? task_for<each, Mixed>(runtime, lane, system, terms)
                 : task_for<each, double>(runtime, lane, system, terms);
    }
  });
  return task;
}

}  // namespace runnel::md::internal
