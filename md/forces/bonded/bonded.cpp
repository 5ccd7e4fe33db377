#include "runnel/md/forces/bonded/bonded.hpp"

#include <algorithm>
#include <map>

#include "runnel/md/forces/bonded/angles.hpp"
#include "runnel/md/model/rigid_terms.hpp"

namespace runnel::md::internal {
namespace {

using Values = std::vector<double>;

double radians(double degrees) { return degrees * M_PI / 180; }

FourierDihedral::Coefficients as_series(BondedStyle style, const Values& c) {
  if (style == BondedStyle::harmonic) return {1, {{c[0], c[1], 0, static_cast<int>(c[2])}}};
  if (style == BondedStyle::charmm) {
    const double phase = radians(c[2]);
    return {1, {{c[0], std::cos(phase), std::sin(phase), static_cast<int>(c[1])}}};
  }
  return {4,
          {{c[0] / 2, 1, 0, 1}, {c[1] / 2, -1, 0, 2}, {c[2] / 2, 1, 0, 3}, {c[3] / 2, -1, 0, 4}}};
}

/// Turns the system's terms into tasks.
class TaskMaker {
 public:
  TaskMaker(Runtime& runtime, DeviceLane& lane, const System& system)
      : runtime_(runtime), lane_(lane), system_(system), rigid_(system) {}

  TermTask bonds() {
    if (style_of(TermKind::bond) == BondedStyle::fene) {
      return task<FeneBond>("bonds", TermKind::bond, [](const Values& c) {
        return FeneBond::Coefficients{c[0], c[1] * c[1], c[2], c[3] * c[3]};
      });
    }
    return task<HarmonicBond>("bonds", TermKind::bond, [](const Values& c) {
      return Spring{c[0], c[1]};
    });
  }

  TermTask angles() {
    return task<CharmmAngle>("angles", TermKind::angle, [](const Values& c) {
      return CharmmAngle::Coefficients{{c[0], radians(c[1])},
                                       c.size() > 2 ? Spring{c[2], c[3]} : Spring{}};
    });
  }

  TermTask dihedrals() {
    return task<FourierDihedral>("dihedrals", TermKind::dihedral, [&](const Values& c) {
      return as_series(style_of(TermKind::dihedral), c);
    });
  }

  TermTask impropers() {
    return task<HarmonicImproper>("impropers", TermKind::improper, [](const Values& c) {
      return Spring{c[0], radians(c[1])};
    });
  }

  TermTask end_pairs() {
    const Terms& dihedrals = system_.topology[TermKind::dihedral];
    if (!system_.topology.has_end_pairs()) return {};
    std::map<std::tuple<int, int, double>, int> types;
    std::vector<EndPair::Coefficients> coefficients;
    std::vector<Term> pairs;
    for (const Term& term : dihedrals.list) {
      const double weight = dihedrals.coefficients[term.type].back();
      if (weight == 0) continue;
      const int first = system_.atoms.types[term.atoms[0]];
      const int last = system_.atoms.types[term.atoms[3]];
      const auto [known, is_new] = types.try_emplace({first, last, weight}, types.size());
      pairs.push_back({known->second, {term.atoms[0], term.atoms[3]}});
      if (!is_new) continue;
      const LennardJones pair = system_.pair.between_ends_of_dihedral(first, last);
      const double attraction = 4 * weight * pair.epsilon * std::pow(pair.sigma, 6);
      coefficients.push_back(
          {attraction * std::pow(pair.sigma, 6), attraction, weight * system_.coulomb_constant()});
    }
    if (pairs.empty()) return {};
    return DeviceTerms(runtime_, lane_, system_.atoms.size(), pairs, 2, [](Term) { return true; })
        .task<EndPair>("1-4 pairs", bundle<EndPair>(in(upload(coefficients))));
  }

 private:
  BondedStyle style_of(TermKind kind) const { return system_.topology[kind].style; }

  template <class Coefficients>
  Vector<Coefficients> upload(const std::vector<Coefficients>& coefficients) {
    return runtime_.vector_from("bonded coefficients", coefficients, lane_);
  }

  template <class Form, class Convert>
  TermTask task(const char* name, TermKind kind, const Convert& convert) {
    const Terms& terms = system_.topology[kind];
    if (!terms.exert_forces()) return {};
    std::vector<decltype(convert(Values()))> coefficients;
    for (const Values& values : terms.coefficients) coefficients.push_back(convert(values));
    const auto is_flexible = [&](const Term& term) { return !rigid_.holds(kind, term); };
    return DeviceTerms(runtime_, lane_, system_.atoms.size(), terms.list, Form::atoms, is_flexible)
        .task<Form>(name, bundle<Form>(in(upload(coefficients))));
  }

  Runtime& runtime_;
  DeviceLane& lane_;
  const System& system_;
  RigidTerms rigid_;
};

}  // namespace

DeviceTerms::DeviceTerms(Runtime& runtime, DeviceLane& lane, Index atom_count,
                         const std::vector<Term>& terms, int atoms_in_term,
                         const std::function<bool(const Term&)>& acts) {
  const ListsByAtom lists = list_by_atom(atom_count, [&](const auto& add) {
    for (int number = 0; number < static_cast<int>(terms.size()); ++number) {
      if (!acts(terms[number])) continue;
      for (int role = 0; role < atoms_in_term; ++role)
        add(terms[number].atoms[role], number * TermTable::roles + role);
    }
  });
  starts_ = runtime.vector_from("term starts", lists.starts, lane);
  entries_ = runtime.vector_from("terms by atom", lists.entries, lane);
  terms_ = runtime.vector_from("terms", terms, lane);
  Index members = 0;
  for (Index atom = 0; atom < atom_count; ++atom)
    members += lists.starts[atom] < lists.starts[atom + 1] ? 1 : 0;
  terms_per_atom_ = ceil_div(entries_.size(), larger<Index>(members, 1));
}

BondedForces::BondedForces(Runtime& runtime, const System& system,
                           const std::vector<Term>& special_pairs)
    : runtime_(runtime) {
  TaskMaker make(runtime, lane_, system);
  tasks_ = {make.bonds(),     make.angles(),
            make.dihedrals(), make.impropers(),
            make.end_pairs(), special_pair_task(runtime, lane_, system, special_pairs)};
  tasks_.erase(std::remove(tasks_.begin(), tasks_.end(), nullptr), tasks_.end());
  sums_.resize(0, 3 + bonded_tallies);
}

void BondedForces::compute(Index own_atoms, const LocatorArgument& atoms,
                           const StatusBuffer& status, int step, Energies energies) {
  own_ = own_atoms;
  tallied_ = energies == Energies::skipped ? 0 : own_;
  sums_.resize(own_, 3 + bonded_tallies);
  if (own_ == 0) return;
  for (const TermTask& task : tasks_) {
    task({lane_, atoms, forces(), tallies(), status.faults(scattered_bond, broken_bond), step,
          energies, &task == &tasks_.front()});
  }
}

}  // namespace runnel::md::internal
