// A scaling study as text and as JSON.
#include <fmt/format.h>

#include "apps/site/network/workload.hpp"
#include "apps/site/records/printing.hpp"

namespace runnel::site {
namespace {

std::string duration_text(double seconds) {
  if (seconds >= 1000) return fmt::format("{:.0f} s", seconds);
  if (seconds >= 0.9995) return fmt::format("{:.3g} s", seconds);
  if (seconds >= 0.9995e-3) return fmt::format("{:.3g} ms", 1e3 * seconds);
  return fmt::format("{:.3g} us", 1e6 * seconds);
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

}  // namespace

std::string text_of(const ScalingStudy& study) {
  const Workload& workload = *study.workload;
  const Record& run = workload.run;
  const char* period = run.app() == "md" ? "step" : run.app() == "hpl" ? "solve" : "multiply";
  std::string text = fmt::format(
      "{} ({}) on {}\n  Measured: {} a {}, {} of it waiting for messages.\n"
      "  The rest is a model, for {} scaling.\n",
      case_of(run), kernels_of(run), platform_of(run),
      duration_text(workload.seconds / workload.steps), period,
      percent(workload.waiting / workload.seconds),
      workload.scaling == Scaling::weak ? "weak" : "strong");
  for (const std::string& caveat : workload.caveats) text += "  " + caveat + '\n';

  std::size_t width = 4;
  for (const Link& link : study.links) width = std::max(width, link.name.size());
  for (const Link& link : study.links) {
    text += fmt::format("    {:<{}} is {}, {:.3g} GB/s and {:.3g} million messages/s\n", link.name,
                        width, duration_text(link.latency), link.rank.bytes_per_second / 1e9,
                        link.rank.messages_per_second / 1e6);
  }
  const auto row = [&](const std::string& link, const auto&... cells) {
    text += fmt::format("  {:<{}}", link, width) +
            fmt::format(" {:>5} {:>7} {:>9} {:>12} {:>10} {:>7} {:>9}  {}\n", cells...);
  };
  row("link", "GPUs", "sharing", period, run.unit(), "efficiency", "latency", "bandwidth", "limit");
  for (const Projection& at : study.projections) {
    row(at.link.name, at.layout.ranks, at.layout.per_adapter,
        duration_text(at.seconds / workload.steps), format_rate(at.rate), percent(at.efficiency),
        percent(at.exposed.latency / at.seconds), percent(at.exposed.bandwidth / at.seconds),
        at.limit());
  }
  if (!study.too_many_gpus.empty()) {
    text += fmt::format("  The problem is too small to divide among {} GPUs; try --scaling weak.\n",
                        fmt::join(study.too_many_gpus, " or "));
  }
  return text;
}

Json json_of(const ScalingStudy& study) {
  const Workload& workload = *study.workload;
  Json projections = Json::array();
  for (const Projection& at : study.projections) {
    projections.push_back({{"link", at.link.name},
                           {"gpus", at.layout.ranks},
                           {"gpus_per_adapter", at.layout.per_adapter},
                           {"seconds", at.seconds},
                           {"rate", at.rate},
                           {"efficiency", at.efficiency},
                           {"latency_seconds", at.exposed.latency},
                           {"bandwidth_seconds", at.exposed.bandwidth},
                           {"limit", at.limit()}});
  }
  return {{"schema", 1},
          {"is_model", true},
          {"case", case_of(workload.run)},
          {"kernels", kernels_of(workload.run)},
          {"platform", platform_of(workload.run)},
          {"scaling", workload.scaling == Scaling::weak ? "weak" : "strong"},
          {"measured_seconds", workload.seconds},
          {"unit", workload.run.unit()},
          {"caveats", workload.caveats},
          {"projections", projections}};
}

}  // namespace runnel::site
