#include "apps/site/network/workload.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runnel/support/error.hpp"

namespace runnel::site {
namespace {

/// Within a node, each rank has a path of its own to the memory.
Layout layout_on(const Link& link, Layout layout) {
  return {layout.ranks, link.between_nodes ? layout.per_adapter : 1};
}

/// Returns the part of the run's time that its own link cost, and that another link would change.
double cost_of_own_link(const Workload& workload, const std::optional<Link>& own_link) {
  const Layout layout = layout_of(workload);
  const bool crossed_nodes = layout.adapters() > 1;
  if (!own_link || own_link->between_nodes != crossed_nodes) {
    return crossed_nodes ? workload.waiting : 0;
  }
  const double computing = workload.seconds - workload.waiting;
  const double cost = workload.exposed(layout_on(*own_link, layout), *own_link, computing).total();
  // MD's measured wait leaves out the messages of list builds, so the link may cost somewhat more.
  return std::min(cost, workload.waiting + computing / 2);
}

}  // namespace

double Workload::figure(const char* pointer, double least, double most) const {
  const auto value = run.number(pointer);
  if (value && *value >= least && *value <= most) return *value;
  throw InputError(fmt::format("{}: the model needs {} of {}, as a number from {:g} to {:g}",
                               run.file(), pointer, case_of(run), least, most));
}

bool has_model(const Record& run) {
  if (run.app() == "blocksparse") {
    return run.at("/problem/purify") != true && !run.at("/profile/operand_bytes").is_null();
  }
  return (run.app() == "md" || run.app() == "hpl") && !is_imported(run);
}

std::unique_ptr<Workload> workload_of(const Record& run, Scaling scaling) {
  if (run.app() == "md") return md_workload(run, scaling);
  return run.app() == "hpl" ? hpl_workload(run, scaling) : multiply_workload(run, scaling);
}

const char* Projection::limit() const {
  constexpr double negligible_share = 0.05;
  if (exposed.total() < negligible_share * seconds) return "neither";
  return exposed.bandwidth > exposed.latency ? "bandwidth" : "latency and message rate";
}

Layout layout_of(const Workload& workload) {
  const double nodes = std::max(workload.run.number("/run/nodes").value_or(1), 1.0);
  const double launched = workload.run.number("/run/ranks").value_or(workload.ranks);
  const double per_node = std::clamp<double>(std::ceil(launched / nodes), 1, workload.ranks);
  return {workload.ranks, static_cast<int>(per_node)};
}

Projection project(const Workload& workload, const std::optional<Link>& own_link, const Link& link,
                   Layout layout) {
  // What the run's link does not explain of its waiting is staging and imbalance, which remain.
  const double link_cost = cost_of_own_link(workload, own_link);
  const double busy = workload.seconds - std::max(workload.waiting, link_cost);
  const double serial = std::min(workload.serial, busy);
  const double overhead = workload.seconds - busy - link_cost + serial;

  const double share = workload.work(layout.ranks) * workload.ranks / layout.ranks;
  const double computing = (busy - serial) * share;
  layout = layout_on(link, layout);
  const WireTime exposed = workload.exposed(layout, link, computing);
  const double seconds = computing + overhead * workload.overhead(layout.ranks) + exposed.total();
  const double rate =
      *workload.run.rate() * workload.work(layout.ranks) * workload.seconds / seconds;
  return {link, layout, seconds, rate, busy * share / seconds, exposed};
}

}  // namespace runnel::site
