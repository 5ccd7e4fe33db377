#include "runnel/md/molecules/signatures.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>
#include <unordered_map>

#include "runnel/md/model/rigid_terms.hpp"
#include "runnel/md/molecules/special_pairs.hpp"

namespace runnel::md::internal {
namespace {

std::vector<Group> groups_of_fixes(const System& system) {
  std::vector<Group> groups;
  const auto add = [&](const auto& fixes) {
    for (const auto& fix : fixes) groups.push_back(fix.group);
  };
  add(system.acting_integrators());
  add(system.baths);
  add(system.momentum_removals);
  add(system.walls);
  add(system.fixed_forces);
  return groups;
}

bool have_all_atoms(const std::vector<Group>& groups) {
  return std::none_of(groups.begin(), groups.end(),
                      [](const Group& group) { return group.members.has_value(); });
}

/// Calls `visit(data, bytes)` for each field, with no padding. `visit` may fill them in.
template <class Visit>
void for_each_field(Signature& signature, const Visit& visit) {
  const auto value = [&](auto& field) { visit(&field, sizeof field); };
  const auto list = [&](auto& items) {
    auto count = static_cast<std::uint32_t>(items.size());
    value(count);
    items.resize(count);
    if (count > 0) visit(items.data(), count * sizeof items[0]);
  };
  value(signature.fixes);
  value(signature.sides);
  value(signature.cluster.size);
  value(signature.cluster.atoms);
  value(signature.cluster.lengths);
  value(signature.cluster.is_triangle);
  for (std::vector<Term>& terms : signature.terms) list(terms);
  list(signature.special_pairs);
  list(signature.groups);
}

std::string bytes_of(Signature& signature) {
  std::string bytes;
  for_each_field(signature, [&](const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  });
  return bytes;
}

Signature take_signature(std::string_view& bytes) {
  Signature signature;
  for_each_field(signature, [&](void* data, std::size_t size) {
    std::memcpy(data, bytes.data(), size);
    bytes.remove_prefix(size);
  });
  return signature;
}

/// Numbers the distinct signatures in the order in which they come.
struct Catalogue {
  std::unordered_map<std::string, int> numbers;
  std::vector<Signature> all;

  int number_of(Signature& signature) {
    const auto [known, is_new] = numbers.try_emplace(bytes_of(signature), all.size());
    if (is_new) all.push_back(signature);
    return known->second;
  }
};

class SignatureMaker {
 public:
  SignatureMaker(const System& system, std::vector<Group> groups, const std::vector<Group>& watched)
      : system_(system), groups_(std::move(groups)), watched_(watched) {
    for (const TermKind kind : term_kinds) {
      const Terms& terms = system.topology[kind];
      if (!terms.exert_forces()) continue;
      terms_[static_cast<int>(kind)] = list_by_atom(system.atoms.size(), [&](const auto& add) {
        for (int number = 0; number < static_cast<int>(terms.list.size()); ++number) {
          if (rigid_.holds(kind, terms.list[number])) continue;
          for (int i = 0; i < atoms_in(kind); ++i) add(terms.list[number].atoms[i], number);
        }
      });
    }
  }

  /// The result lasts until the next call.
  Signature& of(int atom) {
    made_.fixes = 0;
    for (std::size_t fix = 0; fix < groups_.size(); ++fix)
      made_.fixes |= (groups_[fix].contains(atom) ? 1U : 0U) << fix;
    made_.sides = system_.sides_of(atom);
    made_.groups.clear();
    for (const Group& group : watched_) made_.groups.push_back(group.contains(atom) ? 1 : 0);

    const int cluster =
        rigid_.cluster_of().empty() ? RigidTerms::unconstrained : rigid_.cluster_of()[atom];
    made_.cluster = cluster == RigidTerms::unconstrained ? RigidCluster{}
                                                         : system_.constraints.clusters[cluster];
    make_relative(made_.cluster.atoms, made_.cluster.size, atom);

    for (const TermKind kind : term_kinds) list_terms(kind, atom);

    std::vector<Term>& pairs = made_.special_pairs;
    pairs.clear();
    special_.find(atom, [&](const Term& pair) {
      const auto parts_it = [&](const Exclusion& rule) {
        return rule.parts(pair.atoms[0], pair.atoms[1]);
      };
      if (std::none_of(system_.exclusions.begin(), system_.exclusions.end(), parts_it))
        make_relative(pairs.emplace_back(pair).atoms, 2, atom);
    });
    std::sort(pairs.begin(), pairs.end(), [](const Term& a, const Term& b) {
      return a.atoms[0] + a.atoms[1] < b.atoms[0] + b.atoms[1];
    });
    return made_;
  }

 private:
  template <int Room>
  void make_relative(int (&atoms)[Room], int count, int atom) const {
    const std::vector<int>& ids = system_.atoms.ids;
    for (int i = 0; i < Room; ++i) atoms[i] = i < count ? ids[atoms[i]] - ids[atom] : 0;
  }

  void list_terms(TermKind kind, int atom) {
    if (!system_.topology[kind].exert_forces()) return;
    std::vector<Term>& terms = made_.terms[static_cast<int>(kind)];
    terms.clear();
    for (const int number : terms_[static_cast<int>(kind)].of(atom))
      make_relative(terms.emplace_back(system_.topology[kind].list[number]).atoms, atoms_in(kind),
                    atom);
    const auto key = [](const Term& term) {
      return std::tie(term.atoms[0], term.atoms[1], term.atoms[2], term.atoms[3], term.atoms[4],
                      term.type);
    };
    std::sort(terms.begin(), terms.end(),
              [&](const Term& a, const Term& b) { return key(a) < key(b); });
  }

  const System& system_;
  std::vector<Group> groups_;
  const std::vector<Group>& watched_;
  RigidTerms rigid_{system_};
  SpecialPairs special_{system_};
  std::array<ListsByAtom, term_kinds.size()> terms_;
  Signature made_;
};

/// Each rank in turn tells the others of its signatures that are still new.
Catalogue merged(const Share& share, std::vector<Signature>& own) {
  Catalogue everyones;
  for (int rank = 0; rank < share.ranks; ++rank) {
    std::vector<char> news;
    for (std::size_t i = 0; rank == share.rank && i < own.size(); ++i) {
      const std::string bytes = bytes_of(own[i]);
      if (everyones.numbers.count(bytes) == 0) news.insert(news.end(), bytes.begin(), bytes.end());
    }
    news = share.from_all(std::move(news));
    for (std::string_view rest(news.data(), news.size()); !rest.empty();) {
      Signature signature = take_signature(rest);
      everyones.number_of(signature);
    }
  }
  return everyones;
}

}  // namespace

Signatures::Signatures(const System& system, const std::vector<Group>& watched) {
  std::vector<Group> groups = groups_of_fixes(system);
  has_groups = !have_all_atoms(groups);
  if (!has_groups && have_all_atoms(watched) && !system.has_molecules() &&
      system.exclusions.empty()) {
    all.emplace_back().groups.assign(watched.size(), 1);
    own_atoms = {system.atoms.size()};
    return;
  }

  Catalogue own;
  by_atom.resize(system.atoms.size());
  system.share.agree([&] {
    SignatureMaker make(system, std::move(groups), watched);
    for (int atom = 0; atom < system.atoms.size(); ++atom) {
      if (system.owns(atom)) by_atom[atom] = own.number_of(make.of(atom));
    }
  });

  Catalogue everyones = merged(system.share, own.all);
  std::vector<int> renumbered(own.all.size());
  for (std::size_t i = 0; i < own.all.size(); ++i) renumbered[i] = everyones.number_of(own.all[i]);
  all = std::move(everyones.all);
  own_atoms.resize(all.size());
  for (int atom = 0; atom < system.atoms.size(); ++atom) {
    if (system.owns(atom)) ++own_atoms[by_atom[atom] = renumbered[by_atom[atom]]];
  }
}

}  // namespace runnel::md::internal
