#include <fmt/format.h>

#include "apps/suite/cases_file/reader.hpp"
#include "runnel/blocksparse/io/block_sizes.hpp"
#include "runnel/blocksparse/io/matrix_market.hpp"
#include "runnel/blocksparse/io/perf_file.hpp"
#include "runnel/hpl/benchmark/input.hpp"
#include "runnel/md/input/lammps/files/data_file.hpp"
#include "runnel/md/input/lammps/files/eam_file.hpp"
#include "runnel/md/input/lammps/interpreter.hpp"
#include "runnel/md/model/expression.hpp"
#include "runnel/md/output/data_writer.hpp"
#include "tests/fuzz/readers.hpp"

namespace runnel::test {
namespace {

// Sound inputs that are larger than this are read, and then not carried out.
constexpr Index small = 1000;

TextFile file_of(const std::string& text) { return TextFile::from_text("file", text); }

std::string hpl_input(const std::string& text) {
  const hpl::internal::Input input = hpl::internal::parse_input(file_of(text));
  std::string account = fmt::format("{} {} {} {}", input.output_file, input.output_device,
                                    input.threshold, input.alignment);
  for (const hpl::internal::Case& test : input.cases()) {
    if (account.size() > small) break;
    account += fmt::format(", {} {} {}x{}", test.n, test.nb, test.grid.p, test.grid.q);
  }
  return account;
}

std::string perf(const std::string& text) {
  using namespace blocksparse;
  using namespace blocksparse::internal;
  const PerfCase read = parse_perf(file_of(text));
  return fmt::format("{} {} {} {} {} {} {} {}", read.m_sizes.size(), read.n_sizes.size(),
                     read.k_sizes.size(), read.sparsity_c, read.options.alpha, read.options.beta,
                     read.tolerance, read.reference.value_or(Checksums{}).position);
}

std::string matrix_market(const std::string& text) {
  using namespace blocksparse;
  using namespace blocksparse::internal;
  const MarketMatrix matrix = parse_matrix_market("file", text);
  if (matrix.rows > small || matrix.columns > small) return "large";
  const BlockSizesFile pairs(file_of("2"));
  return to_matrix_market(cut_into_blocks(matrix, pairs.cut('m', matrix.rows, "rows"),
                                          pairs.cut('n', matrix.columns, "columns"), 1e6));
}

std::string block_sizes(const std::string& text) {
  const blocksparse::internal::BlockSizesFile file(file_of(text));
  std::string account;
  for (const char dimension : {'m', 'n', 'k'}) {
    account += fmt::format("{};", fmt::join(file.cut(dimension, 92, "rows"), " "));
  }
  return account;
}

std::string formula(const std::string& text) {
  const auto length_of = [](const std::string& name) { return static_cast<double>(name.size()); };
  std::string account;
  for (const std::string& line : file_of(text).lines) {
    if (!split_words(line).empty())
      account += fmt::format("{} ", md::internal::evaluate(line, length_of));
  }
  return account;
}

std::string account_of(const md::EamTables& tables) {
  double sum = 0;
  for (const auto* cubics : {&tables.embedding, &tables.density, &tables.r_times_energy}) {
    for (const auto& [a, b, c, d] : *cubics) sum = sum / 2 + a + b + c + d;
  }
  return fmt::format("{} {} {}", tables.cutoff, tables.largest_density, sum);
}

/// Does all but move the atoms, and writes no file.
std::string account_of(const md::Script& script) {
  if (md::check_script(script).atoms > small) return "large";
  std::string account;
  md::Hooks hooks;
  hooks.print = [&](const std::string& line) { account += line; };
  hooks.write = [&](const auto& name, const auto& content, md::Writing) {
    account += name + content();
  };
  hooks.run = [&](md::System& system, Index steps, const md::RunOptions& options) {
    const std::size_t atoms = system.atoms.size();
    md::Thermo thermo{1, 2, 3, 4, {5, 6, 7, 8, 9, 10}, steps, 11};
    thermo.replaced_forces.resize(system.fixed_forces.size());
    thermo.statistics.assign(options.statistics.size(), 12);
    options.on_snapshot({std::vector<md::Point>(atoms), std::vector<double>(atoms)});
    options.on_thermo(thermo);
    account += fmt::format("{} {} {}", steps, system.timestep, system.list_range());
  };
  md::run_script(script, hooks);
  return account;
}

/// It reads samples alone.
std::string script(const std::string& text) {
  md::Script script{file_of(text), {}, 6};
  script.fetch = [](const std::string& name) {
    if (name != "data" && name != "molecules" && name != "funcfl" && name != "setfl" &&
        name != "restart")
      throw InputError("no such file");
    return read_file(samples_of(name) / name);
  };
  return account_of(script);
}

std::string restart(const std::string& text) {
  md::Script script{file_of("read_restart file\nfix bath all nve\nrun 1\nwrite_restart again"), {}};
  script.fetch = [&](const std::string& /*name*/) { return text; };
  return account_of(script);
}

std::string data(const std::string& text) {
  md::System system;
  system.has_charges = true;
  system.pair.style = md::PairStyle::lj_cut_coul_dsf;
  md::read_data("file", text, system);
  const bool has_coefficients = system.pair.given[0][0].has_value();
  return md::data_file_text(system, md::Coefficients::none) +
         fmt::format("{}", has_coefficients ? system.pair.given[0][0]->epsilon : 0);
}

std::string molecules(const std::string& text) {
  md::System system;
  system.has_charges = true;
  system.kinds_of_terms = 4;
  system.pair.style = md::PairStyle::lj_charmm_coul_long;
  for (const md::TermKind kind : {md::TermKind::bond, md::TermKind::improper})
    system.topology[kind].style = md::BondedStyle::harmonic;
  system.topology[md::TermKind::angle].style = md::BondedStyle::charmm;
  system.topology[md::TermKind::dihedral].style = md::BondedStyle::charmm;
  md::read_data("file", text, system);
  std::string account = md::data_file_text(system, md::Coefficients::none);
  for (const md::Terms& terms : system.topology.terms) {
    for (const auto& values : terms.coefficients)
      account += fmt::format("{};", fmt::join(values, " "));
  }
  return account;
}

std::string funcfl(const std::string& text) {
  const md::Units metal = *md::Units::named("metal");
  static const std::string other = read_file(samples_of("funcfl") / "funcfl");
  return account_of(md::combine(
      {md::parse_funcfl("file", text, metal), md::parse_funcfl("other", other, metal)}));
}

std::string setfl(const std::string& text) {
  const auto read = [&](bool finnis_sinclair) {
    const md::Setfl file =
        md::parse_setfl("file", text, *md::Units::named("metal"), finnis_sinclair);
    return fmt::format("{} {} {}", fmt::join(file.elements, " "), fmt::join(file.masses, " "),
                       account_of(file.tables));
  };
  try {
    return read(true);
  } catch (const InputError&) {
    return read(false);
  }
}

std::string cases(const std::string& text) {
  std::string account;
  for (const apps::OwnCase& one : apps::parse_cases_file(file_of(text))) {
    account +=
        fmt::format("{} {} {} {} {} {} {}\n", one.place, one.name, one.app, one.input.string(),
                    fmt::join(one.options, " "), one.size, one.repeats.value_or(0));
  }
  return account;
}

}  // namespace

std::vector<Reader> mini_app_readers() {
  return {
      {"hpl", hpl_input},           {"perf", perf, true},   {"matrix_market", matrix_market, true},
      {"block_sizes", block_sizes}, {"formula", formula},   {"script", script},
      {"restart", restart},         {"data", data, true},   {"molecules", molecules, true},
      {"funcfl", funcfl, true},     {"setfl", setfl, true}, {"cases", cases}};
}

}  // namespace runnel::test
