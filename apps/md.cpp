#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "apps/commands.hpp"
#include "backends/build_info.hpp"
#include "md/direct_sum.hpp"
#include "md/interpreter.hpp"
#include "md/log.hpp"
#include "support/stopwatch.hpp"

namespace runnel::apps {
namespace {

constexpr Index atoms_verified = 32;

/// LAMMPS writes each line to the screen and to its log.
class Output {
 public:
  static bool is_file(const std::string& name) { return !name.empty() && name != "none"; }

  explicit Output(const MdArguments& arguments) : to_screen_(arguments.screen.empty()) {
    for (const std::string& name : {arguments.log, arguments.screen}) {
      if (is_file(name)) files_.emplace_back(name, std::ofstream(name));
    }
  }

  void print(const std::string& line) {
    if (to_screen_) Session::say(line);
    for (auto& [name, file] : files_) {
      if (!(file << line << std::endl)) throw EnvironmentError("cannot write " + name);
    }
  }

 private:
  bool to_screen_;
  std::vector<std::pair<std::string, std::ofstream>> files_;
};

void require_memory(Runtime& runtime, const md::Demand& demand) {
  const auto on_device = static_cast<double>(runtime.free_device_bytes());
  const auto on_host = static_cast<double>(backend::free_host_bytes());
  const double host_need = demand.host_bytes() + (build::has_gpu ? 0 : demand.device_bytes());
  const double fraction = std::min(on_device / demand.device_bytes(), on_host / host_need);
  if (demand.atoms == 0 || fraction >= 1) return;
  throw EnvironmentError(
      fmt::format("{} atoms need about {} on the device and {} on the host, where {} and {} are "
                  "free; about {:.0f} would fit",
                  demand.atoms, format_bytes(demand.device_bytes()),
                  format_bytes(demand.host_bytes()), format_bytes(on_device), format_bytes(on_host),
                  fraction * static_cast<double>(demand.atoms)));
}

/// Runs, checks and prints, and fills in the record once all is well.
void simulate(Runtime& runtime, md::System& system, Index steps, Output& output, Record& record) {
  md::RunOptions options;
  options.on_thermo = [&](const md::Thermo& thermo) {
    output.print(md::thermo_row(system, thermo));
  };
  output.print(md::thermo_header());
  const md::RunResult result = md::run(runtime, system, steps, options);
  const Index verified = md::verify_forces(system, result.final_state, atoms_verified);
  output.print(md::run_summary(system, steps, result));
  output.print(fmt::format("Forces and energies of {} atoms equal direct sums", verified));
  output.print(fmt::format("Lists were {}; GPU's share of the flops: {:.0f}%",
                           result.used_tiles ? "over tiles" : "in global memory",
                           100 * device_share()));

  const md::Thermo last = md::as_printed(system, result.last_thermo);
  record.status = Status::passed;
  record.seconds = result.loop_seconds;
  if (steps > 0) record.rate = Rate{md::rate_of(system, steps, result), "Matom-step/s"};
  record.answer = {{"step", last.step},
                   {"temperature", last.temperature},
                   {"pair_energy", last.pair_energy},
                   {"total_energy", last.pair_energy + last.kinetic_energy},
                   {"pressure", last.pressure},
                   {"neighbor_builds", result.neighbor_builds}};
}

}  // namespace

void run_md(Session& session, const MdArguments& arguments) {
  const Stopwatch wall_clock;
  const md::Script script{Session::read(arguments.script), arguments.variables};
  const md::Demand demand = md::check_script(script);
  if (session.only_checking()) {
    return Session::say(
        fmt::format("The input is valid: {} run(s). {} atoms need about {} of device memory.",
                    demand.runs, demand.atoms, format_bytes(demand.device_bytes())));
  }
  Session::require_one_rank("md");
  for (const std::string& name : {arguments.log, arguments.screen}) {
    if (Output::is_file(name)) Session::require_output(name);
  }
  Runtime& runtime = session.start();
  require_memory(runtime, demand);

  Output output(arguments);
  output.print(fmt::format("Runnel {} md, target {}\n{}", build::version, build::target,
                           session.placement()));
  md::Hooks hooks;
  hooks.print = [&](const std::string& line) { output.print(line); };
  hooks.run = [&](md::System& system, Index steps) {
    Record record;
    record.app = "md";
    record.problem = {{"file", arguments.script},
                      {"atoms", system.atoms.size()},
                      {"steps", steps},
                      {"units", system.units.name},
                      {"pair_style", "lj/cut"}};
    try {
      simulate(runtime, system, steps, output, record);
    } catch (const WrongAnswer& error) {
      record.answer = {{"error", error.what()}};
      session.add(record);
      throw;
    }
    session.add(record);
  };
  md::run_script(script, hooks);
  output.print(md::wall_time_line(wall_clock.seconds()));
}

}  // namespace runnel::apps
