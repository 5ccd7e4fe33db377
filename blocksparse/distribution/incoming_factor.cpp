#include "runnel/blocksparse/distribution/incoming_factor.hpp"

#include "runnel/blocksparse/matrix/indexing.hpp"
#include "runnel/blocksparse/matrix/selection.hpp"
#include "runnel/blocksparse/symbolic/pattern.hpp"

namespace runnel::blocksparse::internal {
namespace {

void file_arrivals(DeviceContext& device, int stage, VectorView<const Index> blocks,
                   VectorView<const Index> offsets, VectorView<std::uint8_t> stage_of_block,
                   VectorView<Index> offset_of_block) {
  device.for_each(
      "file arrivals", rows_of(blocks), KOKKOS_LAMBDA(Index i) {
        stage_of_block(blocks(i)) = static_cast<std::uint8_t>(stage);
        offset_of_block(blocks(i)) = offsets(i);
      });
}

}  // namespace

template <class T>
Vector<T> IncomingFactor::ship_all(const Vector<T>& table) const {
  auto incoming = runtime_.vector<T>("incoming index", arrivals_.back().end);
  for (int stage = 0; stage < stages(); ++stage) {
    ship(runtime_, peers_, shipments_[stage], table, incoming.slice(arrivals_[stage]));
  }
  return incoming;
}

template Vector<float> IncomingFactor::ship_all(const Vector<float>&) const;

IncomingFactor::IncomingFactor(Runtime& runtime, Ranks& peers, std::vector<Shipment> shipments,
                               const BlockMatrix& own)
    : runtime_(runtime), peers_(peers), shipments_(std::move(shipments)) {
  Range part;
  for (const Shipment& shipment : shipments_) {
    part = part.next(total_of(shipment.received).blocks);
    arrivals_.push_back(part);
  }
  rows_ = ship_all(own.pattern.rows);
  columns_ = ship_all(own.pattern.columns);
}

const BlockMatrix& IncomingFactor::merged(const BlockMatrix& own, const Numbering& rows,
                                          const Numbering& columns) {
  if (std::exchange(is_merged_, true)) return index_;
  const Vector<int> local_rows = picked(runtime_, rows.local, rows_);
  const Vector<int> local_columns = picked(runtime_, columns.local, columns_);
  index_ = laid_out(runtime_, rows.blocking, columns.blocking,
                    pattern_of_list(runtime_, local_rows, local_columns, rows.blocking.count(),
                                    columns.blocking.count(), Repeats::none));
  block_of_arrival_ = blocks_at(runtime_, index_, local_rows, local_columns);

  stage_ = runtime_.vector<std::uint8_t>("stages of blocks", index_.blocks());
  offset_in_stage_ = runtime_.vector<Index>("offsets in stages", index_.blocks());
  for (int stage = 0; stage < stages(); ++stage) {
    const Range part = arrivals_[stage];
    if (part.empty()) continue;
    const Vector<Index> offsets = offsets_on_arrival(runtime_, shipments_[stage], own,
                                                     rows_.slice(part), columns_.slice(part));
    index_lane(runtime_).submit("file arrivals", file_arrivals, stage,
                                in(block_of_arrival_.slice(part)), in(offsets), inout(stage_),
                                inout(offset_in_stage_));
  }
  rows_ = columns_ = {};
  return index_;
}

Vector<float> IncomingFactor::in_order(const Vector<float>& arrived) const {
  auto norms = runtime_.vector<float>("block norms", index_.blocks());
  put(runtime_, arrived, block_of_arrival_, norms);
  return norms;
}

std::pair<BlockMatrix, Vector<float>> IncomingFactor::fetch(int stage, const BlockMatrix& own,
                                                            const Vector<float>& norms) const {
  BlockMatrix panel = index_;
  panel.offsets = offset_in_stage_;
  panel.values = ship_values(runtime_, peers_, shipments_[stage], own);
  const Index count = arrivals_[stage].size();
  if (count == index_.blocks()) return {panel, norms};
  if (count == 0)
    return {without_blocks(runtime_, panel.row_blocking, panel.column_blocking), norms};

  const auto [pattern, blocks] = labelled(runtime_, index_.pattern, stage_, stage, count);
  panel.pattern = pattern;
  panel.offsets = picked(runtime_, offset_in_stage_, blocks);
  return {panel, norms.size() > 0 ? picked(runtime_, norms, blocks) : norms};
}

}  // namespace runnel::blocksparse::internal
