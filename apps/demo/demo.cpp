#include "apps/demo/demo.hpp"

#include <fmt/core.h>

#include "apps/cli/table.hpp"
#include "apps/suite/workload.hpp"

namespace runnel::apps {
namespace {

using Row = std::vector<std::string>;

/// One mini-app's problems. Each is about eight times the work of the one before, so the one after
/// a problem that took less than this still takes only seconds.
using Sizes = std::vector<Workload>;
constexpr double quick_seconds = 0.75;

Sizes hpl_sizes() {
  Sizes sizes;
  for (Index n = 1024; n <= 65536; n *= 2) sizes.push_back(hpl_workload(n));
  return sizes;
}

Sizes blocksparse_sizes() {
  Sizes sizes;
  for (const Index molecules : {27, 125, 512, 4096})
    sizes.push_back(blocksparse_workload("water23", molecules, sustained_seconds));
  return sizes;
}

Sizes md_sizes() {
  Sizes sizes;
  for (const auto& [cells, steps] :
       {std::pair{10, 100}, {20, 100}, {40, 100}, {64, 200}, {80, 800}})
    sizes.push_back(md_workload(Material::lj, cells, steps));
  return sizes;
}

/// Ranks may time a problem differently, so rank 0 judges for all.
bool was_quick(const Record& record) {
  const bool is_quick = record.number("/seconds") < quick_seconds;
  return Session::from_rank_0([&] { return is_quick ? "yes" : "no"; }) == "yes";
}

bool fits(const Workload& workload, const FreeMemory& free) {
  try {
    workload.require_room(free);
    return true;
  } catch (const EnvironmentError&) {
    return false;
  }
}

Row row_of(const Workload& workload, const Record& record) {
  if (record.failed()) return {record.app(), workload.summary, "FAILED", "no rate"};
  return {record.app(), workload.summary, name_of(record.status()),
          fmt::format("{:.1f} {}", record.rate().value(), record.unit())};
}

/// Takes the sizes in turn until one fails, is slow, or is the last that fits, and keeps its
/// record.
Row run_growing(Session& session, const Sizes& sizes) {
  RuntimeOptions options = session.runtime_options();
  sizes.front().configure(options);
  const ProcessGrid grid(session.start(options), MPI_COMM_WORLD);
  const Bench bench{grid, session.free_memory(), session.meter()};
  session.on_every_rank([&] { sizes.front().require_room(bench.free); });

  for (auto size = sizes.begin();; ++size) {
    Session::say("Running " + size->summary);
    const Record record = size->prepare(bench)();
    const Record complete = session.complete(grid, record);
    // The first size's time includes loading the kernels, so it says little.
    const bool has_time = size == sizes.begin() || was_quick(record);
    const bool next_fits = size + 1 != sizes.end() && fits(size[1], bench.free);
    if (!record.failed() && has_time && next_fits) continue;
    session.keep(complete);
    return row_of(*size, record);
  }
}

}  // namespace

void run_demo(Session& session) {
  session.start();
  Session::say(session.placement());
  std::vector<Row> rows{{"mini-app", "problem", "check", "rate"}};
  for (const Sizes& sizes : {hpl_sizes(), blocksparse_sizes(), md_sizes()})
    rows.push_back(run_growing(session, sizes));
  std::string table = format_table(rows);
  table.pop_back();  // `say` ends the last line.
  Session::say("\n" + table);
}

}  // namespace runnel::apps
