#include "md/neighbors.hpp"

#include "md/global_list.hpp"

namespace runnel::md {
namespace {

/// Larger tiles stage fewer halo atoms for each of their own, but there must be enough to go round.
std::vector<Int3> usable_tile_shapes(const System& system, int multiprocessors) {
  if (CellGrid(system, {1, 1, 1}).reach.volume() > 1) return {};
  std::vector<Int3> shapes{{1, 1, 1}, {2, 2, 1}, {2, 2, 2}};
  constexpr Int3 large{3, 3, 3};
  if (CellGrid(system, large).tiles.volume() >= 16 * multiprocessors) shapes.push_back(large);
  return shapes;
}

Index with_margin(double neighbors) {
  return round_up<Index>(static_cast<Index>(1.2 * neighbors) + 8, 4);
}

void reset_sizes(DeviceContext& device, VectorView<Signals> signals) {
  device.for_each(
      "reset sizes", 1, KOKKOS_LAMBDA(Index) { signals(0) = Signals{signals(0).fault}; });
}

}  // namespace

SignalBox::SignalBox(Runtime& runtime, DeviceLane lane, Index first_step)
    : runtime_(runtime),
      lane_(std::move(lane)),
      first_step_(first_step),
      device_(runtime.vector<Signals>("signals", 1)),
      host_(runtime.host_vector<Signals>("signals", 1)) {
  lane_.fill(device_, Signals{});
}

Signals SignalBox::read() {
  lane_.copy(device_, host_);
  runtime_.wait(host_);
  const Signals signals = host_(0);
  if (signals.fault == Signals::none) return signals;
  throw WrongAnswer("at step " + std::to_string(first_step_ + (signals.fault >> 32)) + ", atom " +
                    std::to_string((signals.fault & 0xffffffff) + 1) +
                    " is lost: its motion is NaN, or carries it more than a box away. "
                    "Atoms may overlap, or the timestep may be too long");
}

Neighbors::Neighbors(Runtime& runtime, DeviceLane lane, const System& system,
                     std::size_t shared_bytes_cap)
    : runtime_(runtime),
      lane_(std::move(lane)),
      system_(system),
      room_(with_margin(system.mean_neighbors(system.atoms.size()))),
      counts_(runtime.vector<int>("neighbor counts", system.atoms.size())) {
  const backend::DeviceLimits limits = backend::device_limits();
  shared_bytes_ = smaller(limits.shared_bytes_per_block, shared_bytes_cap);
  if (runtime.options().kernels == Kernels::tuned) {
    tile_shapes_ = usable_tile_shapes(system, limits.multiprocessors);
  }
}

void Neighbors::rebuild(Particles& particles, Particles& spare, SignalBox& signals, int step) {
  tiles_.reset();
  global_ = {};
  for (;; tile_shapes_.pop_back()) {
    const CellGrid grid(system_, tile_shapes_.empty() ? Int3{2, 2, 2} : tile_shapes_.back());
    lane_.submit("reset sizes", reset_sizes, inout(signals.on_device()));
    const Cells cells =
        sort_into_cells(runtime_, lane_, grid, particles, spare, signals.on_device(), step);
    std::swap(particles, spare);
    if (tile_shapes_.empty()) return list_globally(cells, particles, signals);
    if (list_over_tiles(cells, particles, signals)) return;
  }
}

bool Neighbors::list_over_tiles(const Cells& cells, const Particles& particles,
                                SignalBox& signals) {
  const CellGrid& grid = cells.grid;
  const auto halo_starts = runtime_.vector<Index>(
      "halo starts", Index{grid.tiles.volume()} * halo_shape(grid).volume() + 1);
  lane_.submit("measure halos", measure_halos, cells.sorted_atoms(particles), out(halo_starts),
               inout(signals.on_device()));
  const Signals sizes = signals.read();
  if (shared_bytes_for_halo(grid, sizes.largest_halo) > shared_bytes_) return false;

  // Sizes are rounded up coarsely, so that the next build can take the same memory.
  const Index halo_room = round_up(sizes.halo_atoms + 1, particles.size() / 2 + 1);
  TileList list{cells, sizes, halo_starts, runtime_.vector<Image>("halos", halo_room), {}};
  do {
    list.packs =
        runtime_.matrix<NeighborPack>("neighbors", particles.size(), room_ / neighbors_per_pack);
    lane_.submit("list neighbors", build_tile_list, cells.sorted_atoms(particles),
                 bundle<TileListViews<Writable>>(in(halo_starts), out(list.halos), out(list.packs),
                                                 out(counts_)),
                 sizes, inout(signals.on_device()));
  } while (!had_room(signals));
  tiles_ = list;
  return true;
}

void Neighbors::list_globally(const Cells& cells, const Particles& particles, SignalBox& signals) {
  signals.read();  // Lost atoms would be everyone's neighbours.
  do {
    global_ = runtime_.matrix<Image>("neighbors", particles.size(), room_);
    lane_.submit("list neighbors", build_global_list, cells.sorted_atoms(particles), out(global_),
                 out(counts_), inout(signals.on_device()));
  } while (!had_room(signals));
}

bool Neighbors::had_room(SignalBox& signals) {
  const int longest = signals.read().longest_list;
  if (longest <= room_) return true;
  room_ = with_margin(longest);
  return false;
}

}  // namespace runnel::md
