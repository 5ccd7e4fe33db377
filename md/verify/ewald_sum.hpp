#pragma once

#include <complex>

#include "runnel/md/model/system.hpp"

namespace runnel::md::internal {

/// The forces that a perfect mesh would give, with no mesh. A plain sum over waves would need about
/// as many as there are atoms. So it splits the mesh's part once more: a sum over pairs reaches
/// across half the box, and leaves some hundreds of waves.
class EwaldSum {
 public:
  explicit EwaldSum(const System& system);

  Vec3 mesh_force_on(Index atom) const;
  /// How far a mesh of the chosen accuracy may be from that, in each component.
  double allowed_error(Index atom) const;

 private:
  using Phase = std::complex<double>;

  struct Wave {
    Int3 cycles;
    Vec3 vector;
    Phase structure_factor;
  };

  /// Calls `visit(wave number, exp(i k r))` for each wave, at the atom.
  template <class Visit>
  void for_each_wave(Index atom, const Visit& visit) const;

  const System& system_;
  double splitting_;
  double mesh_error_;
  Int3 most_cycles_{};
  std::vector<Wave> waves_;  ///< One of each two opposite ones.
  double typical_charge_ = 0;
};

}  // namespace runnel::md::internal
