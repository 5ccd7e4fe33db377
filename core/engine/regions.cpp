#include "runnel/core/engine/regions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runnel/core/engine/queue.hpp"
#include "runnel/support/error.hpp"

namespace runnel::internal {
namespace {

bool overlap(Range a, Range b) { return std::max(a.begin, b.begin) < std::min(a.end, b.end); }
bool within(Range inner, Range outer) {
  return outer.begin <= inner.begin && inner.end <= outer.end;
}
bool finished(const Dependency& task) { return task.queue->finished() >= task.sequence; }

}  // namespace

bool Rectangle::overlaps(const Rectangle& other) const {
  return overlap(rows, other.rows) && overlap(columns, other.columns);
}

bool Rectangle::contains(const Rectangle& other) const {
  return within(other.rows, rows) && within(other.columns, columns);
}

void LiveUses::find_conflicts(const Rectangle& area, Mode mode,
                              std::vector<Dependency>& needs) const {
  for (const Record& record : records_) {
    const bool both_read = mode == Mode::in && record.mode == Mode::in;
    if (both_read || !record.area.overlaps(area) || finished(record.task)) continue;
    const auto known = std::find_if(needs.begin(), needs.end(), [&](const Dependency& need) {
      return need.queue == record.task.queue;
    });
    if (known == needs.end()) {
      needs.push_back(record.task);
    } else {
      known->sequence = std::max(known->sequence, record.task.sequence);
    }
  }
}

void LiveUses::add(const Rectangle& area, Mode mode, Dependency task) {
  if (area.empty()) return;
  const auto redundant = [&](const Record& record) {
    const bool follows_it =
        mode != Mode::in || (record.mode == Mode::in && record.task.queue == task.queue);
    return finished(record.task) || (follows_it && area.contains(record.area));
  };
  records_.erase(std::remove_if(records_.begin(), records_.end(), redundant), records_.end());
  records_.push_back({area, mode, task});
}

bool LiveUses::all_finished() const {
  return std::all_of(records_.begin(), records_.end(),
                     [](const Record& record) { return finished(record.task); });
}

bool Use::supersedes(const Use& earlier) const {
  return storage == earlier.storage && area.contains(earlier.area) &&
         (mode != Mode::in || earlier.mode == Mode::in);
}

Storage& Region::checked_storage() const {
  if (!storage) throw UsageError("a buffer was used before a runtime allocated or wrapped it");
  return *storage;
}

Region Region::part(Range rows, Range columns) const {
  const Rectangle whole{{0, area.rows.size()}, {0, area.columns.size()}};
  if (rows.end < rows.begin || columns.end < columns.begin || !whole.contains({rows, columns})) {
    throw UsageError(fmt::format("rows [{}, {}) and columns [{}, {}) are not within '{}', {} x {}",
                                 rows.begin, rows.end, columns.begin, columns.end,
                                 checked_storage().name, whole.rows.end, whole.columns.end));
  }
  return {storage,
          {{area.rows.begin + rows.begin, area.rows.begin + rows.end},
           {area.columns.begin + columns.begin, area.columns.begin + columns.end}}};
}

std::byte* Region::data() const {
  const Storage& whole = checked_storage();
  if (area.empty()) return whole.data;
  return whole.data + (area.rows.begin + area.columns.begin * whole.stride) * whole.element_bytes;
}

std::size_t Region::column_bytes() const {
  return area.rows.size() * checked_storage().element_bytes;
}

std::size_t Region::bytes() const { return column_bytes() * area.columns.size(); }

bool Region::contiguous() const {
  return area.columns.size() <= 1 || area.rows.size() == checked_storage().stride;
}

}  // namespace runnel::internal
