#pragma once

#include <optional>

#include "md/tile_list.hpp"

namespace runnel::md {

/// The device's Signals, and their copy on the host.
class SignalBox {
 public:
  SignalBox(Runtime& runtime, DeviceLane lane, Index first_step);

  const Vector<Signals>& on_device() const { return device_; }
  /// Waits for them. Throws WrongAnswer if an atom has gone astray.
  Signals read();

 private:
  Runtime& runtime_;
  DeviceLane lane_;
  Index first_step_;
  Vector<Signals> device_;
  HostVector<Signals> host_;
};

struct TileList {
  Cells cells;
  Signals sizes;
  Vector<Index> halo_starts;
  Vector<Image> halos;
  Matrix<NeighborPack> packs;
};

/// Keeps a full neighbour list: over the largest tiles that fit into shared memory, and otherwise
/// in global memory. Capacities grow as needed, and nothing is ever cut off.
class Neighbors {
 public:
  Neighbors(Runtime& runtime, DeviceLane lane, const System& system, std::size_t shared_bytes_cap);

  /// Sorts the particles, using `spare` as room, and lists their neighbours.
  void rebuild(Particles& particles, Particles& spare, SignalBox& signals, int step);

  const std::optional<TileList>& tiles() const { return tiles_; }
  /// The list if there are no tiles.
  const Matrix<Image>& global() const { return global_; }
  /// For each atom, its packs in the one list or its neighbours in the other.
  const Vector<int>& counts() const { return counts_; }

 private:
  bool list_over_tiles(const Cells& cells, const Particles& particles, SignalBox& signals);
  void list_globally(const Cells& cells, const Particles& particles, SignalBox& signals);
  bool had_room(SignalBox& signals);

  Runtime& runtime_;
  DeviceLane lane_;
  const System& system_;
  std::size_t shared_bytes_;
  std::vector<Int3> tile_shapes_;  ///< Those not yet found too large, the next to try last.
  Index room_;                     ///< For one atom's neighbours.
  std::optional<TileList> tiles_;
  Matrix<Image> global_;
  Vector<int> counts_;
};

}  // namespace runnel::md
