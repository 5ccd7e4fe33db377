#include "runnel/md/input/replicate.hpp"

#include <algorithm>
#include <utility>

namespace runnel::md::internal {
namespace {

/// A copy holds whole molecules, as the atoms' crossings unwrap them. But a molecule may be bonded
/// to its own periodic image, and then a term has atoms of several copies.
std::array<Int3, 4> copies_apart(const Atoms& atoms, const Box& box, const Term& term, int count) {
  std::array<Int3, 4> apart{};
  for (int i = 1; i < count; ++i) {
    const auto unwrapped = [&](int k) {
      return box.unwrapped(atoms.positions[term.atoms[k]], atoms.crossings[term.atoms[k]]);
    };
    apart[i] = apart[i - 1] + along_axes<Int3>([&](int axis) {
                 return static_cast<int>(
                     std::lround((unwrapped(i - 1)[axis] - unwrapped(i)[axis]) / box.length(axis)));
               });
  }
  return apart;
}

std::vector<Term> replicated(const std::vector<Term>& terms, int count, const Atoms& atoms,
                             const Box& box, Int3 copies) {
  std::vector<Term> all(terms.size() * copies.volume());
  for (std::size_t number = 0; number < terms.size(); ++number) {
    const std::array<Int3, 4> apart = copies_apart(atoms, box, terms[number], count);
    for (int copy = 0; copy < copies.volume(); ++copy) {
      Term& term = all[copy * terms.size() + number] = terms[number];
      for (int i = 0; i < count; ++i) {
        const Int3 place = copies.place_of(copy) + apart[i];
        const auto wrapped = along_axes<Int3>(
            [&](int axis) { return (place[axis] % copies[axis] + copies[axis]) % copies[axis]; });
        term.atoms[i] += copies.index_of(wrapped) * static_cast<int>(atoms.size());
      }
    }
  }
  return all;
}

}  // namespace

void replicate_atoms(System& system, const Box& small, Int3 copies) {
  const Atoms old = std::exchange(system.atoms, {});
  if (old.size() == 0) return;
  for (int copy = 0; copy < copies.volume(); ++copy) {
    for (Index atom = 0; atom < old.size(); ++atom) {
      Point position = small.unwrapped(old.positions[atom], old.crossings[atom]);
      for (int axis = 0; axis < 3; ++axis)
        position[axis] += copies.place_of(copy)[axis] * small.length(axis);
      system.atoms.append(old.ids[atom] + Index{copy} * old.ids.back(), position, old.types[atom],
                          old.charges[atom]);
      system.atoms.velocities.back() = old.velocities[atom];
      system.box.wrap(system.atoms.positions.back(), system.atoms.crossings.back());
    }
  }

  Topology& topology = system.topology;
  for (const TermKind kind : term_kinds)
    topology[kind].list = replicated(topology[kind].list, atoms_in(kind), old, small, copies);
  std::vector<int>& molecules = topology.molecules;
  if (molecules.empty()) return;
  const int last = *std::max_element(molecules.begin(), molecules.end());
  molecules.resize(old.size());
  for (Index atom = old.size(); atom < system.atoms.size(); ++atom) {
    const int original = molecules[atom - old.size()];
    molecules.push_back(original > 0 ? original + last : 0);
  }
}

}  // namespace runnel::md::internal
