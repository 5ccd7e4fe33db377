#include "apps/cli/mini_app_options.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <set>

#include "apps/cli/commands.hpp"
#include "apps/cli/decimal_options.hpp"
#include "runnel/blocksparse/benchmark/presets.hpp"
#include "runnel/hpl/benchmark/input.hpp"
#include "runnel/support/strings.hpp"

namespace runnel::apps {
namespace {

/// Gives LAMMPS's flags two dashes, and drops those that do not change its numbers.
std::vector<std::string> translate_lammps_flags(const std::vector<std::string>& arguments) {
  static const std::map<std::string, std::string> spellings{
      {"-in", "--in"},   {"-i", "--in"},  {"-var", "--var"},       {"-v", "--var"},
      {"-log", "--log"}, {"-l", "--log"}, {"-screen", "--screen"}, {"-sc", "--screen"}};
  static const std::set<std::string> dropped{"-k",       "-kokkos", "-sf", "-suffix", "-pk",
                                             "-package", "-echo",   "-e",  "-nocite", "-nc"};
  std::vector<std::string> translated;
  std::string flag;
  std::size_t values = 0;  // That have followed the flag.
  for (const std::string& argument : arguments) {
    const auto known = spellings.find(argument);
    const std::string& word = known == spellings.end() ? argument : known->second;
    ++values;
    if (starts_with(argument, "-") && !parse_real(argument)) {
      flag = word;
      values = 0;
    }
    // Each further value of a variable gets a flag of its own.
    if (flag == "--var" && values > 2)
      translated.insert(translated.end(), {flag, std::string(translated.end()[-2])});
    if (dropped.count(flag) == 0) translated.push_back(word);
  }
  return translated;
}

void add_lu_options(CLI::App& app, HplArguments& arguments) {
  const auto positive = CLI::Range(Index{1}, hpl::internal::Input::largest_size).description("");
  app.add_option("file", arguments.file,
                 "The input; by default ./HPL.dat, or none if --n is given");
  app.add_option("--n", arguments.n, "The order of the matrix, or 'auto' to fill the device");
  app.add_option("--nb", arguments.nb, "The block size")->check(positive);
  app.add_option("--p", arguments.p, "Process rows")->check(positive);
  app.add_option("--q", arguments.q, "Process columns")->check(positive);
  app.add_flag("--progress", arguments.progress,
               "Show progress even if the standard error is no terminal, as under mpirun");
  app.add_option("--device-memory", arguments.device_memory,
                 "The most that each rank uses, such as 12GiB")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE");
}

void add_mxp_options(CLI::App& app, HplArguments& arguments) {
  arguments.is_mxp = true;
  add_lu_options(app, arguments);
  app.add_option("--matrix", arguments.matrix,
                 "The rules ask for one such as definite; the vendors' codes use a dominant one")
      ->check(CLI::IsMember({"definite", "dominant"}))
      ->capture_default_str();
  app.add_option("--operands", arguments.operands,
                 "Of the GEMMs; by default FP16 where the device has matrix units for it")
      ->check(CLI::IsMember({"auto", "fp16", "fp32"}))
      ->capture_default_str();
}

void add_hpl_options(CLI::App& app, HplArguments& arguments) {
  add_lu_options(app, arguments);
  app.add_option("--precision", arguments.precision,
                 "The mixed ones factor in FP32 or TF32 and refine, and emulated lets cuBLAS "
                 "emulate FP64; only double gives a valid HPL result")
      ->check(CLI::IsMember({"double", "mixed", "mixed-tf32", "emulated"}))
      ->capture_default_str();
  app.add_option("--panel", arguments.panel, "How a process column finds a panel's pivots")
      ->check(CLI::IsMember({"auto", "gather", "exchange"}))
      ->capture_default_str();
  app.add_option("--split", arguments.split,
                 "Keep the matrix on the host, and give the GPU this share of the update")
      ->check(CLI::Range(0.0, 1.0));
}

void add_blocksparse_options(CLI::App& app, BlocksparseArguments& arguments) {
  const CLI::Validator finite(
      [](const std::string& word) {
        return parse_real(word) ? "" : word + " is not a finite number";
      },
      "");
  const CLI::Validator non_negative(
      [](const std::string& word) {
        return parse_real(word).value_or(0) >= 0 ? "" : word + " is negative";
      },
      "");
  auto* file = app.add_option("file", arguments.file, "A .perf file of DBCSR");
  auto* preset =
      app.add_option("--preset", arguments.preset, "Square a box of molecules' Hamiltonian")
          ->check(CLI::IsMember(blocksparse::internal::preset_names()))
          ->excludes(file);
  app.add_option("--molecules", arguments.molecules, "In that box")
      ->needs(preset)
      ->capture_default_str();
  app.add_option("--distribution", arguments.distribution, "How the ranks share the molecules")
      ->check(CLI::IsMember({"spatial", "cyclic"}))
      ->needs(preset)
      ->capture_default_str();

  auto* a = app.add_option("--a", arguments.a, "A Matrix Market file")
                ->type_name("FILE")
                ->excludes(file, preset);
  a->needs(app.add_option("--block-sizes", arguments.block_sizes, "How to cut it into blocks")
               ->type_name("FILE")
               ->needs(a));
  auto* b = app.add_option("--b", arguments.b, "The second factor; by default A")
                ->type_name("FILE")
                ->needs(a);
  auto* transpose_a =
      app.add_flag("--transpose-a", arguments.transpose_a, "Multiply A's transpose")->needs(a);
  auto* transpose_b =
      app.add_flag("--transpose-b", arguments.transpose_b, "Multiply by B's transpose")->needs(a);
  auto* alpha =
      app.add_option("--alpha", arguments.alpha, "Scale the product")->check(finite)->needs(a);
  app.add_option("--output", arguments.output, "Write the result as Matrix Market")
      ->type_name("FILE");

  app.add_option("--filter-eps", arguments.filter_eps,
                 "DBCSR's filter; by default 1e-6 for a preset, and none for files")
      ->check(finite & non_negative)
      ->excludes(file);
  auto* repetitions =
      app.add_option("--repetitions", arguments.repetitions, "Time the best of this many")
          ->check(CLI::Range(1, 1'000'000).description(""));
  app.add_option("--dense", arguments.dense, "Whether a dense GEMM may replace the stacks")
      ->check(CLI::IsMember({"auto", "off", "on"}))
      ->capture_default_str();
  app.add_flag("--no-matrix-instructions", arguments.no_matrix_instructions,
               "Use the stack kernel of cards that have none");
  auto* host_to_host = app.add_flag("--host-to-host", arguments.host_to_host,
                                    "Include the copies to and from the device in the time");
  auto* reuse_plan = app.add_flag("--reuse-plan", arguments.reuse_plan,
                                  "Also time multiplies that reuse the plan of an earlier one");

  auto* purify =
      app.add_flag("--purify", arguments.purify, "Compute the density matrix of the preset or of A")
          ->excludes(file, b, transpose_a, transpose_b, alpha, repetitions, host_to_host,
                     reuse_plan);
  app.add_option("--mu", arguments.mu, "The chemical potential")
      ->check(finite)
      ->needs(purify)
      ->capture_default_str();
  app.add_option("--occupied", arguments.occupied, "The number of states that must lie below it")
      ->check(non_negative)
      ->needs(purify);
}

void add_force_precision(CLI::App& app, std::string& precision) {
  app.add_option("--precision", precision, "In mixed, most forces are computed in FP32")
      ->check(CLI::IsMember({"double", "mixed"}))
      ->capture_default_str();
}

void add_md_options(CLI::App& app, MdArguments& arguments) {
  app.add_option("--in", arguments.script, "The LAMMPS script (also -in, -i)")->required();
  app.add_option("--var", arguments.variables, "Set an index variable (also -var, -v)")
      ->type_name("NAME VALUE")
      ->allow_extra_args(false);
  app.add_option("--log", arguments.log, "The log file, or 'none' (also -log)")
      ->capture_default_str();
  app.add_option("--screen", arguments.screen,
                 "A file for the screen's output, or 'none' (also -screen)");
  add_force_precision(app, arguments.precision);
}

void add_namd_options(CLI::App& app, NamdArguments& arguments) {
  app.add_option("deck", arguments.deck, "NAMD's configuration file")->required();
  app.add_option("--set", arguments.settings, "Override a keyword of the deck")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
  app.add_option("--steps", arguments.steps, "Replace the length of every run")
      ->check(CLI::Range(0, 2'000'000'000).description(""));
  add_force_precision(app, arguments.precision);
}

template <class Arguments>
CLI::App& add_mini_app(CLI::App& program, const char* name, const char* summary,
                       void (*add_options)(CLI::App&, Arguments&),
                       void (*run)(Session&, const Arguments&), Command& chosen) {
  CLI::App& app = *program.add_subcommand(name, summary);
  const auto arguments = std::make_shared<Arguments>();
  add_options(app, *arguments);
  const Command command = [=](Session& session) { run(session, *arguments); };
  app.callback([&chosen, command] { chosen = command; });
  return app;
}

}  // namespace

void add_mini_apps(CLI::App& program, RuntimeOptions& runtime, Command& chosen) {
  const auto configure = [&](std::size_t /*arguments*/) { configure_for_hpl(runtime); };
  add_mini_app(program, "hpl", "Dense LU, from HPL.dat", add_hpl_options, run_hpl, chosen)
      .preparse_callback(configure);
  add_mini_app(program, "hpl-mxp", "Dense LU in low precision, refined to double", add_mxp_options,
               run_hpl, chosen)
      .preparse_callback(configure);
  add_mini_app(program, "blocksparse",
               "A block-sparse multiply, from DBCSR's .perf, Matrix Market or a preset",
               add_blocksparse_options, run_blocksparse, chosen);
  add_mini_app(program, "md", "Molecular dynamics, from a LAMMPS script", add_md_options, run_md,
               chosen);
  add_mini_app(program, "namd", "Molecular dynamics, from a NAMD deck", add_namd_options, run_namd,
               chosen);
}

void parse_words(CLI::App& program, const std::vector<std::string>& arguments) {
  const bool is_md = !arguments.empty() && arguments.front() == "md";
  auto words = is_md ? translate_lammps_flags(arguments) : arguments;
  std::reverse(words.begin(), words.end());
  program.parse(words);
}

Command parse_mini_app(const std::vector<std::string>& arguments, RuntimeOptions& runtime) try {
  CLI::App program;
  program.set_help_flag();
  program.require_subcommand(1);
  Command chosen;
  add_mini_apps(program, runtime, chosen);
  read_integers_as_decimal(program);
  parse_words(program, arguments);
  return chosen;
} catch (const CLI::ParseError& error) {
  throw InputError(error.what());
}

}  // namespace runnel::apps
