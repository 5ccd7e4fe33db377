#include "runnel/md/forces/bonded/bonded.hpp"

#include <algorithm>

#include "runnel/md/forces/bonded/cross_terms.hpp"

namespace runnel::md::internal {
namespace {

using Values = std::vector<double>;

double radians(double degrees) { return degrees * M_PI / 180; }

template <class Real>
typename FourierDihedral<Real>::Coefficients as_series(BondedStyle style, const Values& c) {
  const auto wave = [](double height, double cosine, double sine, double multiplicity) {
    return typename FourierDihedral<Real>::Wave{Real(height), Real(cosine), Real(sine),
                                                static_cast<int>(multiplicity)};
  };
  if (style == BondedStyle::harmonic) return {1, {wave(c[0], c[1], 0, c[2])}};
  if (style == BondedStyle::charmm)
    return {1, {wave(c[0], std::cos(radians(c[2])), std::sin(radians(c[2])), c[1])}};
  return {4,
          {wave(c[0] / 2, 1, 0, 1), wave(c[1] / 2, -1, 0, 2), wave(c[2] / 2, 1, 0, 3),
           wave(c[3] / 2, -1, 0, 4)}};
}

/// Turns the system's terms into tasks.
class TaskMaker {
 public:
  TaskMaker(Runtime& runtime, DeviceLane& lane, const System& system, const Signatures& signatures)
      : runtime_(runtime), lane_(lane), system_(system), signatures_(signatures) {}

  TermTask bonds() {
    if (style_of(TermKind::bond) == BondedStyle::fene) {
      return task<FeneBond>("bonds", TermKind::bond, [](const Values& c) {
        return FeneBond::Coefficients{c[0], c[1] * c[1], c[2], c[3] * c[3]};
      });
    }
    return task<HarmonicBond>("bonds", TermKind::bond, [](const Values& c) {
      return Spring<>{c[0], c[1]};
    });
  }

  template <class Real>
  TermTask angles() {
    return task<CharmmAngle<Real>>("angles", TermKind::angle, [](const Values& c) {
      return typename CharmmAngle<Real>::Coefficients{
          Spring<Real>::of(c[0], radians(c[1])),
          c.size() > 2 ? Spring<Real>::of(c[2], c[3]) : Spring<Real>{}};
    });
  }

  template <class Real>
  TermTask dihedrals() {
    return task<FourierDihedral<Real>>("dihedrals", TermKind::dihedral, [&](const Values& c) {
      return as_series<Real>(style_of(TermKind::dihedral), c);
    });
  }

  TermTask impropers() {
    if (style_of(TermKind::improper) == BondedStyle::charmm) {
      return task<CharmmImproper>("impropers", TermKind::improper, [](const Values& c) {
        return CharmmImproper::Coefficients{c[0], c[1], radians(c[2])};
      });
    }
    return task<HarmonicImproper>("impropers", TermKind::improper, [](const Values& c) {
      return Spring<>{c[0], radians(c[1])};
    });
  }

  TermTask cross_terms() {
    const Terms& terms = system_.topology[TermKind::cross_term];
    if (!terms.exert_forces()) return {};
    std::vector<CrossTerm::Map> maps;
    Values all;
    for (const Values& map : terms.coefficients) {
      maps.push_back({static_cast<int>(all.size()), side_of(map)});
      for (const double value : CrossTerm::coefficients_of(map)) all.push_back(value);
    }
    return on_device(TermKind::cross_term)
        .task<CrossTerm>("cross terms", bundle<CrossTerm>(in(upload(maps)), in(upload(all))));
  }

  TermTask end_pairs() {
    if (!system_.topology.has_end_pairs()) return {};
    std::vector<double> weights;
    for (const Values& c : system_.topology[TermKind::dihedral].coefficients)
      weights.push_back(c.back());
    std::vector<EndPair::Coefficients> coefficients;
    for (int first = 0; first < system_.types(); ++first) {
      for (int last = 0; last < system_.types(); ++last) {
        const LennardJones pair = system_.pair.between_ends_of_dihedral(first, last);
        const double attraction = 4 * pair.epsilon * std::pow(pair.sigma, 6);
        coefficients.push_back(
            {attraction * std::pow(pair.sigma, 6), attraction, system_.pair.inner_shift(pair)});
      }
    }
    const auto pairs_of = [&](const Signature& signature) {
      std::vector<Term> pairs;
      for (const auto& [type, atoms] : signature.terms[static_cast<int>(TermKind::dihedral)]) {
        if (weights[type] != 0 && (atoms[0] == 0 || atoms[3] == 0))
          pairs.push_back({type, {atoms[0], atoms[3]}});
      }
      return pairs;
    };
    return DeviceTerms(runtime_, lane_, signatures_, pairs_of)
        .task<EndPair>("1-4 pairs", bundle<EndPair>(in(upload(weights)), in(upload(coefficients)),
                                                    system_.types(), system_.coulomb_constant()));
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
    return on_device(kind).task<Form>(name, bundle<Form>(in(upload(coefficients))));
  }

  DeviceTerms on_device(TermKind kind) {
    return {runtime_, lane_, signatures_,
            [kind](const Signature& signature) { return signature.terms[static_cast<int>(kind)]; }};
  }

  Runtime& runtime_;
  DeviceLane& lane_;
  const System& system_;
  const Signatures& signatures_;
};

}  // namespace

DeviceTerms::DeviceTerms(Runtime& runtime, DeviceLane& lane, const Signatures& signatures,
                         const std::function<std::vector<Term>(const Signature&)>& terms_of) {
  std::vector<int> starts{0};
  std::vector<Term> all;
  Index memberships = 0;
  Index members = 0;
  for (std::size_t number = 0; number < signatures.all.size(); ++number) {
    const std::vector<Term> terms = terms_of(signatures.all[number]);
    all.insert(all.end(), terms.begin(), terms.end());
    starts.push_back(static_cast<int>(all.size()));
    memberships += signatures.own_atoms[number] * static_cast<Index>(terms.size());
    members += terms.empty() ? 0 : signatures.own_atoms[number];
  }
  starts_ = runtime.vector_from("term starts", starts, lane);
  terms_ = runtime.vector_from("terms", all, lane);
  terms_per_atom_ = ceil_div(memberships, larger<Index>(members, 1));
}

BondedForces::BondedForces(Runtime& runtime, const System& system, const Signatures& signatures)
    : runtime_(runtime) {
  TaskMaker make(runtime, lane_, system, signatures);
  // The other kinds take little time, and stay in double precision.
  const bool is_mixed = system.precision == ForcePrecision::mixed;
  tasks_ = {make.bonds(),
            is_mixed ? make.angles<float>() : make.angles<double>(),
            is_mixed ? make.dihedrals<float>() : make.dihedrals<double>(),
            make.impropers(),
            make.cross_terms(),
            make.end_pairs(),
            special_pair_task(runtime, lane_, system, signatures)};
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
