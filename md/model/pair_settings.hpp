// What a script says of the forces.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runnel/md/model/eam_tables.hpp"

namespace runnel::md {

enum class PairStyle { none, lj_cut, lj_cut_coul_cut, lj_cut_coul_dsf, eam, eam_alloy, eam_fs };

/// As scripts spell them, in the order of PairStyle without `none`.
const std::vector<std::string>& pair_style_names();

/// Accelerator suffixes choose among LAMMPS's implementations of one style.
std::string without_accelerator_suffix(std::string style);

struct LennardJones {
  double epsilon = 0;
  double sigma = 0;
  double cutoff = 0;
  double coulomb_cutoff = 0;  ///< Zero in a style without charges.

  double energy_at(double distance) const;
};

enum class Mixing { geometric, arithmetic, sixthpower };

struct PairSettings {
  PairStyle style = PairStyle::none;

  // The Lennard-Jones styles.
  double default_cutoff = 0;
  double default_coulomb_cutoff = 0;
  double damping = 0;  ///< Of the damped shifted force.
  Mixing mixing = Mixing::geometric;
  bool shift = false;
  /// given[i][j], for i <= j.
  std::vector<std::vector<std::optional<LennardJones>>> given;

  // The embedded-atom styles.
  std::shared_ptr<const EamTables> eam;

  const std::string& style_name() const;
  bool is_embedded_atom() const { return style >= PairStyle::eam; }
  bool uses_charges() const {
    return style == PairStyle::lj_cut_coul_cut || style == PairStyle::lj_cut_coul_dsf;
  }

  /// From epsilon, sigma and up to `most_cutoffs()` cutoffs. Throws InputError.
  LennardJones coefficients_from(const std::vector<double>& values) const;
  std::size_t most_cutoffs() const { return style == PairStyle::lj_cut_coul_cut ? 2 : 1; }
  /// As given, or else mixed from the two types' own, which must have been given.
  LennardJones between(int i, int j) const;
  double longest_cutoff() const;
};

/// What makes the damped shifted force and its energy vanish at the cutoff.
struct DsfShifts {
  DsfShifts(double damping, double cutoff);

  double force;
  double energy;
  double self_energy;  ///< For a unit charge.
};

}  // namespace runnel::md
