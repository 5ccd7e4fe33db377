// A measured run, and what it would send at another size. docs/interconnect.md states the model.
#pragma once

#include <memory>

#include "apps/site/network/traffic.hpp"

namespace runnel::site {

/// Strong scaling keeps the problem. Weak scaling keeps each rank's memory.
enum class Scaling { strong, weak };

class Workload {
 public:
  Workload(const Record& record, Scaling chosen);
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  /// The time for which ranks would stand waiting for the link, if they computed for that long.
  virtual WireTime exposed(Layout layout, const Link& link, double computing) const = 0;
  /// The whole problem's work, with the run's as 1.
  virtual double work(int gpus) const = 0;
  /// A rank's time that neither is the link's nor shrinks with its work, with the run's as 1.
  virtual double overhead(int gpus) const = 0;
  virtual bool divides_among(int gpus) const = 0;

  const Record& run;
  const Scaling scaling;
  /// A CPU's messages advance only between its tasks, so only a GPU hides them.
  const bool overlaps = !run.device_uuid().empty();
  const double seconds = figure("/seconds", 1e-9);
  int ranks = 1;
  double steps = 1;
  double waiting = 0;  ///< For messages, as measured.
  double serial = 0;   ///< Computing that more ranks do not shorten.
  std::vector<std::string> caveats;

 protected:
  /// Throws InputError unless the record has such a number.
  double figure(const char* pointer, double least, double most = 1e18) const;
  /// Of the problem's memory.
  double growth(int gpus) const { return scaling == Scaling::weak ? 1.0 * gpus / ranks : 1; }
};

inline constexpr int most_ranks = 65536;

std::unique_ptr<Workload> md_workload(const Record& run, Scaling scaling);
std::unique_ptr<Workload> hpl_workload(const Record& run, Scaling scaling);

struct Projection {
  Link link;
  Layout layout;
  double seconds;
  double rate;
  double efficiency;  ///< The time with perfect scaling and no waiting, over `seconds`.
  WireTime exposed;

  /// "bandwidth", "latency and message rate", or "neither" if the link hardly matters.
  const char* limit() const;
};

/// How the run's own ranks shared adapters, on a link between nodes.
Layout layout_of(const Workload& workload);

/// `own_link` is the one that the run used, if it was probed.
Projection project(const Workload& workload, const std::optional<Link>& own_link, const Link& link,
                   Layout layout);

}  // namespace runnel::site
