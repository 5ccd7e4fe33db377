#include "runnel/blocksparse/symbolic/stacks.hpp"

#include <limits>
#include <numeric>

namespace runnel::blocksparse::internal {
namespace {

// Tiles run band by band, and chunk by chunk across a band. The band's rows of A then stay in the
// cache, and each column of B comes from memory once for the whole band.
constexpr int rows_per_band = 32;
constexpr int chunks_per_band = 256;

KOKKOS_INLINE_FUNCTION int tiles_along(int size) { return ceil_div(size, +tile_size); }

}  // namespace

Index Batch::tiles() const {
  return std::accumulate(tiles_by_shape.begin(), tiles_by_shape.end(), Index{0});
}

Index Batch::buckets() const {
  return shapes * ceil_div<Index>(rows.size(), rows_per_band) * chunks_per_band + 1;
}

std::vector<Batch> plan_batches(const std::vector<RowWork>& rows, const std::vector<int>& row_sizes,
                                Index batch_bytes) {
  const auto bytes = [](const Batch& batch) {
    return static_cast<Index>(batch.products * sizeof(Product) + batch.tiles() * sizeof(Tile));
  };
  std::vector<Batch> batches(1);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (const Batch& full = batches.back(); bytes(full) >= batch_bytes) {
      batches.push_back({full.rows.next(0), full.blocks.next(0), full.values.next(0)});
    }
    Batch& batch = batches.back();
    batch.rows.end += 1;
    batch.blocks.end += rows[row].blocks;
    batch.values.end += rows[row].values;
    batch.products += rows[row].products;
    for (int columns = 0; columns < size_classes; ++columns) {
      batch.tiles_by_shape[shape_of(size_class(row_sizes[row]), columns)] +=
          rows[row].tiles[columns];
    }
    if (larger(batch.products, batch.tiles()) > std::numeric_limits<int>::max()) {
      throw EnvironmentError("one block row of the multiply has more than 2^31 products");
    }
  }
  return batches;
}

Statistics statistics_of(const Factors& factors, const std::vector<Index>& histogram,
                         const std::vector<RowWork>& rows, const std::vector<Batch>& batches) {
  Statistics statistics;
  for (const RowWork& row : rows) statistics.flops += row.flops;
  for (const Batch& batch : batches) {
    statistics.products += batch.products;
    for (const Index tiles : batch.tiles_by_shape) statistics.stacks += tiles > 0 ? 1 : 0;
  }

  const std::vector<int>& ms = factors.a.row_blocking.common_sizes;
  const std::vector<int>& ns = factors.b.column_blocking.common_sizes;
  const std::vector<int>& ks = factors.a.column_blocking.common_sizes;
  std::array<std::vector<Index>, shapes> counts_by_shape;
  statistics.mixed_products = statistics.products;
  bool has_rare_sizes = false;
  for (std::size_t kind = 0; kind < histogram.size(); ++kind) {
    if (histogram[kind] == 0) continue;
    const std::size_t m = kind / size_kinds / size_kinds;
    const std::size_t n = kind / size_kinds % size_kinds;
    const std::size_t k = kind % size_kinds;
    if (m == ms.size() || n == ns.size() || k == ks.size()) {
      has_rare_sizes = true;
    } else {
      statistics.products_by_sizes[{ms[m], ns[n], ks[k]}] = histogram[kind];
      counts_by_shape[shape_of(size_class(ms[m]), size_class(ns[n]))].push_back(histogram[kind]);
    }
  }
  // A stack is uniform if only one size has its shape. A rare size could be in any stack.
  for (const std::vector<Index>& counts : counts_by_shape) {
    if (counts.size() == 1 && !has_rare_sizes) statistics.mixed_products -= counts.front();
  }
  return statistics;
}

void count_products(DeviceContext& device, Operands operands, Structure c, VectorView<int> counts,
                    VectorView<Index> product_starts, VectorView<RowWork> work,
                    SizeHistogram histogram) {
  // Each thread of a group tallies into its own copy, so that equal sizes do not queue at one word.
  constexpr int kinds = size_kinds * size_kinds;
  constexpr int copies = backend::group_size;
  constexpr std::size_t tally_bytes = kinds * copies * sizeof(unsigned);
  Kokkos::parallel_for(
      "count products",
      device.teams(rows_of(work), threads_per_row)
          .set_scratch_size(0, Kokkos::PerTeam(tally_bytes)),
      KOKKOS_LAMBDA(const Team& team) {
        auto* tally = static_cast<unsigned*>(team.team_shmem().get_shmem(tally_bytes));
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, kinds * copies),
                             [&](int i) { tally[i] = 0; });
        team.team_barrier();

        const int row = team.league_rank();
        const Index height = c.row_sizes(row);
        const Range blocks = c.blocks_in_row(row);
        RowWork own{blocks.size(), c.offsets(blocks.end) - c.offsets(blocks.begin), 0, 0, {}};
        operands.for_each_product(team, row, [&](Index a_block, Index b_block) {
          const int k = operands.a.columns(a_block);
          const int column = operands.b.columns(b_block);
          const Index target = c.find(row, column);
          if (target == Structure::absent) return;
          Kokkos::atomic_add(&counts(target), 1);
          const int kind = histogram.n_kinds(column) * size_kinds + histogram.k_kinds(k);
          Kokkos::atomic_add(&tally[kind * copies + team.team_rank() % copies], 1U);
          own.products += 1;
          own.flops += 2 * height * operands.a.column_sizes(k) * c.column_sizes(column);
        });
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, blocks.begin, blocks.end),
                             [&](Index block) {
                               const int width = c.column_sizes(c.columns(block));
                               own.tiles[size_class(width)] +=
                                   Index{tiles_along(c.row_sizes(row))} * tiles_along(width);
                             });
        own.products = team_sum(team, own.products);
        own.flops = team_sum(team, own.flops);
        for (Index& tiles : own.tiles) tiles = team_sum(team, tiles);
        if (team.team_rank() == 0) work(row) = own;

        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, +kinds), [&](int kind) {
          Index sum = 0;
          for (int copy = 0; copy < copies; ++copy) sum += tally[kind * copies + copy];
          if (sum > 0)
            Kokkos::atomic_add(&histogram.counts(histogram.m_kinds(row) * kinds + kind), sum);
        });
      });
  device.prefix_sums("product starts", product_starts, counts);
}

void list_products(DeviceContext& device, Operands operands, Structure c, Batch batch,
                   VectorView<const Index> product_starts, VectorView<int> counts,
                   VectorView<Product> products) {
  const Range rows = batch.rows;
  const Index first_block = batch.blocks.begin;
  Kokkos::parallel_for(
      "list products", device.teams(rows.size(), threads_per_row), KOKKOS_LAMBDA(const Team& team) {
        const Structure& a = operands.a;
        const Structure& b = operands.b;
        const Index row = rows.begin + team.league_rank();
        const Index first_product = product_starts(first_block);
        const Range a_blocks = a.blocks_in_row(row);
        // The team takes one k at a time: its products all go to different blocks, and each list
        // ends up sorted.
        for (Index a_block = a_blocks.begin; a_block < a_blocks.end; ++a_block) {
          const int k = a.columns(a_block);
          const Range partners = b.blocks_in_row(k);
          Kokkos::parallel_for(
              Kokkos::TeamThreadRange(team, partners.begin, partners.end), [&](Index b_block) {
                if (operands.skips(row, a_block, b_block)) return;
                const Index target = c.find(row, b.columns(b_block));
                if (target == Structure::absent) return;
                const Index place = product_starts(target + 1) - counts(target - first_block)--;
                products(place - first_product) = {a.offsets(a_block),
                                                   static_cast<std::uint64_t>(b.offsets(b_block)),
                                                   static_cast<std::uint64_t>(a.column_sizes(k))};
              });
          team.team_barrier();
        }
      });
}

void sort_tiles(DeviceContext& device, Structure c, Structure old_c, bool keep_old, Batch batch,
                VectorView<const Index> product_starts, VectorView<int> buckets,
                VectorView<Tile> tiles) {
  const Range rows = batch.rows;
  const Range blocks = batch.blocks;
  const Index bands = ceil_div<Index>(rows.size(), rows_per_band);
  // Counts the block's tiles into its bucket, and returns the bucket's count before them.
  const auto claim = KOKKOS_LAMBDA(Index block) {
    const int row = c.rows(block);
    const int height = c.row_sizes(row);
    const int width = c.column_sizes(c.columns(block));
    const Range in_row = c.blocks_in_row(row);
    const Index stripe = shape_of(size_class(height), size_class(width)) * bands +
                         (row - rows.begin) / rows_per_band;
    const Index chunk = (block - in_row.begin) * chunks_per_band / in_row.size();
    return Kokkos::atomic_fetch_add(&buckets(stripe * chunks_per_band + chunk),
                                    tiles_along(height) * tiles_along(width));
  };

  device.for_each(
      "count tiles", blocks.size(), KOKKOS_LAMBDA(Index i) { claim(blocks.begin + i); });
  device.prefix_sums("bucket starts", buckets, buckets);
  device.for_each(
      "list tiles", blocks.size(), KOKKOS_LAMBDA(Index i) {
        const Index block = blocks.begin + i;
        const int height = c.row_sizes(c.rows(block));
        const int width = c.column_sizes(c.columns(block));
        const Index old =
            keep_old ? old_c.find(c.rows(block), c.columns(block)) : Structure::absent;
        Tile tile{};
        tile.first_product = static_cast<int>(product_starts(block) - product_starts(blocks.begin));
        tile.products = static_cast<int>(product_starts(block + 1) - product_starts(block));
        tile.block_rows = height;
        int place = claim(block);
        for (int column = 0; column < width; column += tile_size) {
          for (int row = 0; row < height; row += tile_size) {
            const int corner = row + column * height;
            tile.c = c.offsets(block) - c.offsets(blocks.begin) + corner;
            tile.old_c = old == Structure::absent ? old : old_c.offsets(old) + corner;
            tile.row = row;
            tile.column = column;
            tile.rows = smaller(height - row, +tile_size);
            tile.columns = smaller(width - column, +tile_size);
            tiles(place++) = tile;
          }
        }
      });
}

}  // namespace runnel::blocksparse::internal
