#include <fmt/core.h>

#include <fstream>
#include <iostream>

#include "apps/commands.hpp"
#include "backends/build_info.hpp"
#include "md/direct_sum.hpp"
#include "md/input/interpreter.hpp"
#include "md/output/log.hpp"
#include "support/output_file.hpp"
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
      if (is_file(name) && world_rank() == 0) files_.emplace_back(name, std::ofstream(name));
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

void require_memory(const FreeMemory& free, const md::Demand& demand) {
  const double on_device = demand.device_bytes(world_size());
  const double on_host = demand.host_bytes() + (build::has_gpu ? 0 : on_device);
  const double fraction = std::min(free.device_bytes / on_device, free.host_bytes / on_host);
  if (demand.atoms == 0 || fraction >= 1) return;
  throw EnvironmentError(fmt::format(
      "{} atoms need about {} on the device and {} on the host for each rank, where {} and {} are "
      "free; about {:.0f} would fit",
      demand.atoms, format_bytes(on_device), format_bytes(demand.host_bytes()),
      format_bytes(free.device_bytes), format_bytes(free.host_bytes),
      fraction * static_cast<double>(demand.atoms)));
}

Json profile_of(const md::Timings& timings) {
  Json by_size = Json::object();
  for (std::size_t bin = 0; bin < timings.messages.by_size.size(); ++bin) {
    if (timings.messages.by_size[bin] > 0)
      by_size[std::to_string(Index{1} << bin)] = timings.messages.by_size[bin];
  }
  return {{"pair_seconds", timings[md::Phase::pair].mean},
          {"neighbor_seconds", timings[md::Phase::neighbor].mean},
          {"exposed_seconds", timings[md::Phase::comm].mean},
          {"hidden_seconds", timings.hidden_seconds},
          {"messages", timings.messages.messages},
          {"message_bytes", timings.messages.bytes},
          {"messages_up_to_bytes", by_size}};
}

/// Runs, checks and prints, and fills in the record once all is well.
void simulate(const ProcessGrid& ranks, md::System& system, Index steps,
              const md::RunOptions& options, Output& output, Record& record) {
  const md::RunResult result = md::run(ranks, system, steps, options);
  const Index verified = md::verify_forces(system, result.final_state, atoms_verified);
  output.print(md::run_summary(system, steps, result));
  output.print(md::communication_profile(result));
  output.print(fmt::format("Forces and energies of {} atoms equal direct sums", verified));
  output.print(fmt::format("Lists were {}; GPU's share of the flops: {:.0f}%",
                           result.used_tiles ? "over tiles" : "in global memory",
                           100 * device_share()));

  const md::Thermo& last = result.last_thermo;
  const double divisor = system.units.reduced() ? static_cast<double>(system.atoms.size()) : 1;
  record.status = Status::passed;
  record.seconds = result.loop_seconds;
  if (steps > 0) record.rate = Rate{md::rate_of(system, steps, result), "Matom-step/s"};
  record.answer = {{"step", system.step},
                   {"temperature", last.temperature},
                   {"pair_energy", last.pair_energy() / divisor},
                   {"total_energy", (last.pair_energy() + last.kinetic_energy) / divisor},
                   {"pressure", last.pressure()},
                   {"neighbor_builds", result.neighbor_builds}};
  record.profile = profile_of(result.timings);
}

void write_from_rank_0(const std::string& file, const std::function<std::string()>& text,
                       md::Writing writing) {
  if (world_rank() != 0) return;
  writing == md::Writing::append ? append_to_file(file, text()) : write_file(file, text());
}

}  // namespace

void run_md(Session& session, const MdArguments& arguments) {
  const Stopwatch wall_clock;
  md::Script script{Session::read(arguments.script), arguments.variables, world_size()};
  script.fetch = [read = script.fetch](const std::string& name) {
    return Session::from_rank_0([&] { return read(name); });
  };
  const md::Demand demand = md::check_script(script);
  if (session.only_checking()) {
    return Session::say(fmt::format(
        "The input is valid: {} run(s). {} atoms need about {} of device memory on each rank.",
        demand.runs, demand.atoms, format_bytes(demand.device_bytes(world_size()))));
  }
  for (const std::string& name : {arguments.log, arguments.screen}) {
    if (Output::is_file(name)) Session::require_output(name);
  }
  for (const std::string& name : demand.written_files) Session::require_output(name);
  const ProcessGrid ranks(session.start(), 1, world_size());
  const FreeMemory free = session.free_memory();
  session.on_every_rank([&] { require_memory(free, demand); });

  Output output(arguments);
  output.print(fmt::format("Runnel {} md, target {}\n{}\n  using {} OpenMP thread(s) per MPI task",
                           build::version, build::target, session.placement(),
                           Job::host_threads()));
  md::Hooks hooks;
  hooks.print = [&](const std::string& line) { output.print(line); };
  hooks.write = write_from_rank_0;
  hooks.run = [&](md::System& system, Index steps, const md::RunOptions& options) {
    Record record;
    record.app = "md";
    record.problem = {{"file", arguments.script},
                      {"atoms", system.atoms.size()},
                      {"steps", steps},
                      {"units", system.units.name},
                      {"pair_style", system.pair.style_name()}};
    try {
      simulate(ranks, system, steps, options, output, record);
    } catch (const WrongAnswer& error) {
      record.answer = {{"error", error.what()}};
      session.add(record);
      ranks.runtime().drain();
      session.on_every_rank([] { throw; });
    }
    session.add(record);
  };
  md::run_script(script, hooks);
  output.print(md::wall_time_line(wall_clock.seconds()));
}

}  // namespace runnel::apps
