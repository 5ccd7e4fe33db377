#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <iostream>

#include "apps/commands.hpp"
#include "backends/build_info.hpp"
#include "hpl/report.hpp"

namespace runnel::apps {
namespace {

using hpl::Input;

/// With `--n auto`, the sizes stay empty until the device is known.
Input read_input(const HplArguments& arguments) {
  Input input;
  if (!arguments.file.empty() || arguments.n.empty()) {
    input = hpl::parse_input(Session::read(arguments.file.empty() ? "HPL.dat" : arguments.file));
  }
  if (arguments.n == "auto") {
    input.sizes.clear();
  } else if (!arguments.n.empty()) {
    input.sizes = {parse_integer(arguments.n).value_or(-1)};
    if (input.sizes[0] < 0 || input.sizes[0] > Input::largest_size) {
      throw InputError(fmt::format("--n takes 'auto' or a number from 0 to {}, not '{}'",
                                   Input::largest_size, arguments.n));
    }
  }
  if (arguments.nb) input.block_sizes = {*arguments.nb};
  if (input.block_sizes.empty()) {
    input.block_sizes = {
        hpl::default_block_size(input.sizes.empty() ? Input::largest_size : input.sizes[0])};
  }
  if (arguments.p || arguments.q) {
    input.grids = {
        {arguments.p.value_or(input.grids[0].p), arguments.q.value_or(input.grids[0].q)}};
  }
  return input;
}

void require_supported_grids(const Input& input) {
  for (const auto& [p, q] : input.grids) {
    if (p * q == 1) continue;
    throw InputError(
        fmt::format("the grid {} x {} is not supported: LU runs on one rank. Add --p 1 --q 1 to "
                    "run these sizes",
                    p, q));
  }
}

Index largest(const std::vector<Index>& values) {
  return *std::max_element(values.begin(), values.end());
}

void describe(const Input& input) {
  if (input.sizes.empty())
    return Session::say("The input is valid; N depends on the device's free memory.");
  const Index n = largest(input.sizes);
  Session::say(fmt::format(
      "The input is valid: {} test(s). N = {} needs about {} of device memory.",
      input.cases().size(), n, format_bytes(hpl::device_bytes(n, largest(input.block_sizes)))));
}

Record record_of(const hpl::Case& test, const hpl::Result& result, double threshold) {
  Record record{"hpl", result.status, Rate{result.gflops, "GFLOP/s"}, result.seconds};
  record.problem = {{"n", test.n},
                    {"nb", test.nb},
                    {"p", test.grid.p},
                    {"q", test.grid.q},
                    {"variant", hpl::variant_code(test)}};
  if (result.residual) record.answer = {{"residual", *result.residual}, {"threshold", threshold}};
  return record;
}

}  // namespace

void run_hpl(Session& session, const HplArguments& arguments) {
  Input input = read_input(arguments);
  require_supported_grids(input);
  if (session.only_checking()) return describe(input);
  const bool to_screen = input.output_device == Input::standard_output;
  const bool to_file = !to_screen && input.output_device != Input::standard_error;
  if (to_file) Session::require_output(input.output_file);

  Runtime& runtime = session.start();
  if (world_rank() != 0) return;  // As in HPL, ranks outside the grid are idle.
  if (input.sizes.empty()) {
    const double share =
        build::has_gpu ? 0.98 : 0.8;  // The host's memory is not this program's alone.
    input.sizes = {hpl::largest_fitting_size(
        share * static_cast<double>(runtime.free_device_bytes()), largest(input.block_sizes))};
  }
  hpl::require_memory(runtime, largest(input.sizes), largest(input.block_sizes));
  const std::vector<hpl::Case> cases = input.cases();

  std::ofstream file;
  if (to_file) file.open(input.output_file);
  hpl::Report report(to_file ? file : to_screen ? std::cout : std::cerr, input);
  for (const hpl::Case& test : cases) {
    const hpl::Result result = hpl::run_benchmark(runtime, test.n, test.nb, input.threshold);
    report.add(test, result);
    session.add(record_of(test, result, input.threshold));
  }
  report.finish();

  if (to_file) Session::say("The report is in " + input.output_file);
  Session::say(fmt::format("{}\nGPU's share of the flops: {:.0f}%", session.placement(),
                           100 * device_share()));
}

}  // namespace runnel::apps
