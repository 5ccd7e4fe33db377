#pragma once

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// Knows which bonds and angles the system's constraints hold.
class RigidTerms {
 public:
  static constexpr int unconstrained = -1;

  explicit RigidTerms(const System& system) : clusters_(system.constraints.clusters) {
    if (!clusters_.empty()) cluster_of_.assign(system.atoms.size(), unconstrained);
    for (int number = 0; number < static_cast<int>(clusters_.size()); ++number) {
      for (int i = 0; i < clusters_[number].size; ++i)
        cluster_of_[clusters_[number].atoms[i]] = number;
    }
  }

  /// Each atom's cluster. It is empty if there are none.
  const std::vector<int>& cluster_of() const { return cluster_of_; }

  bool holds(TermKind kind, const Term& term) const {
    if (clusters_.empty() || kind > TermKind::angle) return false;
    const int number = cluster_of_[term.atoms[0]];
    for (int i = 0; i < atoms_in(kind); ++i) {
      if (number == unconstrained || cluster_of_[term.atoms[i]] != number) return false;
    }
    const RigidCluster& cluster = clusters_[number];
    if (cluster.is_triangle) return true;
    return kind == TermKind::bond &&
           (cluster.atoms[0] == term.atoms[0] || cluster.atoms[0] == term.atoms[1]);
  }

 private:
  const std::vector<RigidCluster>& clusters_;
  std::vector<int> cluster_of_;
};

}  // namespace runnel::md::internal
