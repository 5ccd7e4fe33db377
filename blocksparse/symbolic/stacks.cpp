#include "runnel/blocksparse/symbolic/stacks.hpp"

#include <numeric>

namespace runnel::blocksparse::internal {
namespace {

// Tiles run band by band, and chunk by chunk across a band. The band's rows of A then stay in the
// cache, and each column of B comes from memory once for the whole band.
constexpr int rows_per_band = 32;

Index chunks_per_band(const Batch& batch) {
  return std::clamp<Index>(2 * batch.blocks.size() / larger<Index>(batch.rows.size(), 1), 1, 256);
}

KOKKOS_INLINE_FUNCTION int tiles_in(int height, int width) {
  return ceil_div(height, +tile_size) * ceil_div(width, +tile_size);
}

/// Counts in shared memory. Each has several copies, so that equal sizes do not queue at one word.
struct Tally {
  unsigned* words;
  int copies;  ///< A power of two.

  KOKKOS_INLINE_FUNCTION void add(const Team& team, int count, unsigned amount) const {
    fetch_add_in_team(words[count * copies + (team.team_rank() & (copies - 1))], amount);
  }

  KOKKOS_INLINE_FUNCTION Index total(int count) const {
    Index sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += words[count * copies + copy];
    return sum;
  }
};

}  // namespace

Index Batch::tiles() const {
  return std::accumulate(tiles_by_shape.begin(), tiles_by_shape.end(), Index{0});
}

Index Batch::bytes() const {
  return static_cast<Index>(products * sizeof(Product) + tiles() * sizeof(Tile));
}

Index Batch::buckets() const {
  return shapes * ceil_div<Index>(rows.size(), rows_per_band) * chunks_per_band(*this) + 1;
}

void count_products(DeviceContext& device, Operands operands, Structure c, Addend addend,
                    int rows_at_once, VectorView<int> counts, VectorView<Index> product_starts,
                    VectorView<RowWork> work, SizeHistogram histogram) {
  // The tally has the tiles of each shape, and then the products of each kind.
  const auto kinds = static_cast<int>(rows_of(histogram.counts));
  int copies = team_group_size;
  while ((shapes + kinds) * copies > 4096) copies /= 2;
  const int tally_words = (shapes + kinds) * copies;
  const std::size_t tally_bytes = round_up(tally_words, 2) * sizeof(unsigned);
  Kokkos::parallel_for(
      "count products",
      device.teams(rows_of(work), threads_per_row)
          .set_scratch_size(0, Kokkos::PerTeam(tally_bytes)),
      KOKKOS_LAMBDA(const Team& team) {
        const Tally tally{static_cast<unsigned*>(team.team_shmem().get_shmem(tally_bytes)), copies};
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, tally_words),
                             [&](int i) { tally.words[i] = 0; });
        team.team_barrier();

        const Index first_row = Index{team.league_rank()} * rows_at_once;
        const Range rows{first_row, smaller(first_row + rows_at_once, rows_of(c.row_sizes))};
        Index products = 0;
        Index flops = 0;
        operands.for_each_block_of_a(
            team, rows, [&](const Partners& partners, int start, int step) {
              const BlockRow targets = c.row(partners.row);
              const int m_kind = histogram.m.kind_of(partners.row);
              const int k_kind = histogram.k.kind_of(partners.k);
              Index width = 0;
              partners.for_each(start, step, [&](Index, int column) {
                const Index target = targets.find(column);
                if (target == Structure::absent) return;
                fetch_add_in_team(counts(target), 1);
                const int m_and_n = m_kind * histogram.n.kinds + histogram.n.kind_of(column);
                tally.add(team, shapes + m_and_n * histogram.k.kinds + k_kind, 1);
                products += 1;
                width += c.column_sizes(column);
              });
              flops += 2 * width * c.row_sizes(partners.row) * operands.a.column_sizes(partners.k);
            });
        products = over_team(team, products);
        flops = over_team(team, flops);

        const Range blocks{c.row_starts(rows.begin), c.row_starts(rows.end)};
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, blocks.begin, blocks.end),
                             [&](Index block) {
                               // A plain read could get the count from a cache that the additions
                               // went past.
                               if (addend == Addend::c && fetch_add_in_team(counts(block), 0) == 0)
                                 return;
                               const int height = c.row_sizes(c.rows(block));
                               const int width = c.column_sizes(c.columns(block));
                               tally.add(team, shape_of(size_class(height), size_class(width)),
                                         tiles_in(height, width));
                             });
        team.team_barrier();

        RowWork& own = work(team.league_rank());
        if (team.team_rank() == 0) {
          own.rows = rows.size();
          own.blocks = blocks.size();
          own.values = c.offsets(blocks.end) - c.offsets(blocks.begin);
          own.products = products;
          own.flops = flops;
        }
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, shapes + kinds), [&](int count) {
          const Index total = tally.total(count);
          if (count < shapes) {
            own.tiles_by_shape[count] = static_cast<unsigned>(total);
          } else if (total > 0) {
            fetch_add(histogram.counts(count - shapes), total);
          }
        });
      });
  device.prefix_sums("product starts", product_starts, counts);
}

void list_products(DeviceContext& device, Operands operands, Structure c, Batch batch, double width,
                   VectorView<const Index> product_starts, VectorView<int> listed,
                   VectorView<Product> products) {
  const Range rows = batch.rows;
  const Index first_block = batch.blocks.begin;
  const auto list_row = KOKKOS_LAMBDA(const Team& team) {
    const Structure& a = operands.a;
    const Structure& b = operands.b;
    const int row = static_cast<int>(rows.begin) + team.league_rank();
    const Index first_product = product_starts(first_block);
    const Range a_blocks = a.blocks_in_row(row);
    const BlockRow targets = c.row(row);
    if (a_blocks.empty()) return;
    // The team takes one k at a time: its products all go to different blocks, and each list
    // ends up sorted. That is a chain of waits for memory, so the next k is looked up early.
    Partners next = operands.partners_of(a_blocks.begin);
    for (Index a_block = a_blocks.begin; a_block < a_blocks.end; ++a_block) {
      const Partners partners = next;
      next = operands.partners_of(smaller(a_block + 1, a_blocks.end - 1));
      const Index from_a = a.offsets(a_block);
      const auto depth = static_cast<std::uint64_t>(a.column_sizes(partners.k));
      partners.for_each(team.team_rank(), team.team_size(), [&](Index b_block, int column) {
        const Index target = targets.find(column);
        if (target == Structure::absent) return;
        const Index place = product_starts(target) + listed(target - first_block)++;
        products(place - first_product) = {from_a, static_cast<std::uint64_t>(b.offsets(b_block)),
                                           depth};
      });
      team.team_barrier();
    }
  };
  // A few long rows leave most of the card idle while the stacks wait, so they get larger teams.
  const int most = rows.size() < device.limits().multiprocessors
                       ? DeviceContext::TeamPolicy(device.space(), 1, 1)
                             .team_size_max(list_row, Kokkos::ParallelForTag())
                       : threads_per_row;
  const int threads = smaller(threads_for(1.25 * width, team_group_size, most), most);
  Kokkos::parallel_for("list products", device.teams(rows.size(), threads), list_row);
}

void sort_tiles(DeviceContext& device, Structure c, Structure old_c, Addend addend, Batch batch,
                VectorView<const Index> product_starts, VectorView<int> buckets,
                VectorView<Tile> tiles) {
  const Range rows = batch.rows;
  const Range blocks = batch.blocks;
  const Index bands = ceil_div<Index>(rows.size(), rows_per_band);
  const Index chunks = chunks_per_band(batch);
  const auto is_left_alone = KOKKOS_LAMBDA(Index block) {
    return addend == Addend::c && product_starts(block + 1) == product_starts(block);
  };
  // Counts the block's tiles into its bucket, and returns the bucket's count before them.
  const auto claim = KOKKOS_LAMBDA(Index block) {
    const int row = c.rows(block);
    const int height = c.row_sizes(row);
    const int width = c.column_sizes(c.columns(block));
    const Range in_row = c.blocks_in_row(row);
    const Index stripe = shape_of(size_class(height), size_class(width)) * bands +
                         (row - rows.begin) / rows_per_band;
    const Index chunk = (block - in_row.begin) * chunks / in_row.size();
    return Kokkos::atomic_fetch_add(&buckets(stripe * chunks + chunk), tiles_in(height, width));
  };

  device.for_each(
      "count tiles", blocks.size(), KOKKOS_LAMBDA(Index i) {
        if (!is_left_alone(blocks.begin + i)) claim(blocks.begin + i);
      });
  device.prefix_sums("bucket starts", buckets, buckets);
  device.for_each(
      "list tiles", blocks.size(), KOKKOS_LAMBDA(Index i) {
        const Index block = blocks.begin + i;
        if (is_left_alone(block)) return;
        const int height = c.row_sizes(c.rows(block));
        const int width = c.column_sizes(c.columns(block));
        const Index old = addend == Addend::old_c ? old_c.find(c.rows(block), c.columns(block))
                                                  : Structure::absent;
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
            if (addend == Addend::c) tile.old_c = tile.c;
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
