#include "apps/blocksparse/input.hpp"

#include <fmt/core.h>

#include "runnel/blocksparse/benchmark/footprint.hpp"
#include "runnel/blocksparse/benchmark/generator.hpp"
#include "runnel/blocksparse/benchmark/presets.hpp"
#include "runnel/blocksparse/distribution/exchange.hpp"
#include "runnel/blocksparse/io/block_sizes.hpp"
#include "runnel/blocksparse/io/matrix_market.hpp"

namespace runnel::apps {
namespace {

using namespace blocksparse;
using namespace blocksparse::internal;

BlocksparseInput from_perf(const std::string& file) {
  const PerfCase perf = parse_perf(Session::read(file));
  return {
      {{"file", file}},   perf.m_sizes,
      perf.n_sizes,       perf.k_sizes,
      footprint_of(perf), perf.options,
      perf.repetitions,   perf,
      std::nullopt,       [perf](const ProcessGrid& grid) { return generate_problem(grid, perf); }};
}

BlocksparseInput from_preset(const BlocksparseArguments& arguments) {
  Preset preset = find_preset(arguments.preset, arguments.molecules);
  preset.is_spatial = arguments.distribution == "spatial";
  BlocksparseInput input;
  input.distribution = arguments.distribution;
  input.source = {{"preset", arguments.preset}, {"molecules", preset.molecules}};
  input.m_sizes = input.n_sizes = input.k_sizes = preset.block_sizes();
  input.options.filter_eps = arguments.filter_eps.value_or(Preset::usual_filter_eps);
  input.footprint = footprint_of(preset, input.options.filter_eps);
  input.repetitions = 4;
  input.occupied_states = preset.molecules * Preset::occupied_levels_per_molecule;
  input.load = [preset](const ProcessGrid& grid) {
    const BlockMatrix h = upload(grid.runtime(), hamiltonian_part(grid, preset));
    const std::vector<int>& sizes = h.row_blocking.host_sizes;
    return Problem{
        h,
        h,
        upload(grid.runtime(), zero_matrix(sizes, sizes, Symmetry::none, h.distribution())),
        {}};
  };
  return input;
}

/// A Matrix Market file. Only rank 0 holds its entries; the other ranks know just its shape.
class MarketOperand {
 public:
  MarketOperand(std::string file, bool transposed)
      : file_(std::move(file)), transposed_(transposed) {
    const Json shape = Json::parse(Session::from_rank_0([&] {
      entries_ = parse_matrix_market(file_, read_file(file_, largest_data_file));
      return Json{entries_.rows, entries_.columns}.dump();
    }));
    entries_.rows = shape[0];
    entries_.columns = shape[1];
  }

  // These are the extents after any transpose.
  Index rows() const { return transposed_ ? entries_.columns : entries_.rows; }
  Index columns() const { return transposed_ ? entries_.rows : entries_.columns; }
  std::string rows_named() const { return (transposed_ ? "columns of " : "rows of ") + file_; }
  std::string columns_named() const { return (transposed_ ? "rows of " : "columns of ") + file_; }
  const std::string& size_line() const { return entries_.size_line; }

  /// Cuts the matrix as it is stored, before any transpose. All the blocks are on rank 0.
  std::shared_ptr<HostBlockMatrix> blocks(const std::vector<int>& of_rows,
                                          const std::vector<int>& of_columns) const {
    auto matrix = std::make_shared<HostBlockMatrix>(transposed_ ? zero_matrix(of_columns, of_rows)
                                                                : zero_matrix(of_rows, of_columns));
    Session::from_rank_0([&] {
      *matrix = cut_into_blocks(entries_, matrix->row_sizes, matrix->column_sizes,
                                static_cast<double>(backend::free_host_bytes()));
      return "";
    });
    return matrix;
  }

 private:
  std::string file_;
  bool transposed_;
  MarketMatrix entries_;
};

Footprint footprint_on_rank_0(const HostBlockMatrix& a, const HostBlockMatrix& b,
                              const MultiplyOptions& options) {
  const Json parts = Json::parse(Session::from_rank_0([&] {
    const Footprint need = footprint_of(a, b, options);
    return Json{need.a, need.b, need.old_c, need.c, need.products, need.factor_blocks, need.lines}
        .dump();
  }));
  return {parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], parts[6]};
}

BlocksparseInput from_matrix_market(const BlocksparseArguments& arguments) {
  const BlockSizesFile sizes(Session::read(arguments.block_sizes));
  const std::string& b_file = arguments.b.empty() ? arguments.a : arguments.b;
  const MarketOperand a(arguments.a, arguments.transpose_a);
  const bool is_square_of_a =
      b_file == arguments.a && arguments.transpose_a == arguments.transpose_b;
  std::optional<MarketOperand> other;
  const MarketOperand& b = is_square_of_a ? a : other.emplace(b_file, arguments.transpose_b);
  if (a.columns() != b.rows()) {
    throw InputError(fmt::format("{}: the {} {} do not match the {} {}", b.size_line(), b.rows(),
                                 b.rows_named(), a.columns(), a.columns_named()));
  }

  BlocksparseInput input;
  input.source = {{"a", arguments.a},
                  {"b", b_file},
                  {"block_sizes", arguments.block_sizes},
                  {"alpha", arguments.alpha},
                  {"transpose_a", arguments.transpose_a},
                  {"transpose_b", arguments.transpose_b}};
  input.m_sizes = sizes.cut('m', a.rows(), a.rows_named());
  input.k_sizes = sizes.cut('k', a.columns(), a.columns_named());
  input.n_sizes = sizes.cut('n', b.columns(), b.columns_named());
  input.options.alpha = arguments.alpha;
  input.options.op_a = arguments.transpose_a ? Op::transpose : Op::none;
  input.options.op_b = arguments.transpose_b ? Op::transpose : Op::none;
  input.options.filter_eps = arguments.filter_eps.value_or(0);
  const auto of_a = a.blocks(input.m_sizes, input.k_sizes);
  const bool cut_alike = input.m_sizes == input.k_sizes && input.k_sizes == input.n_sizes;
  const auto of_b = is_square_of_a && cut_alike ? of_a : b.blocks(input.k_sizes, input.n_sizes);
  input.footprint = footprint_on_rank_0(*of_a, *of_b, input.options);
  input.load = [of_a, of_b,
                c = zero_matrix(input.m_sizes, input.n_sizes)](const ProcessGrid& grid) {
    const auto spread = [&](const HostBlockMatrix& matrix) {
      return distributed(grid, upload(grid.runtime(), matrix));
    };
    const BlockMatrix left = spread(*of_a);
    return Problem{left, of_b == of_a ? left : spread(*of_b), upload(grid.runtime(), c), {}};
  };
  return input;
}

}  // namespace

BlocksparseInput read_blocksparse_input(const BlocksparseArguments& arguments) {
  if (arguments.file.empty() && arguments.preset.empty() && arguments.a.empty()) {
    throw InputError("name a .perf file, a --preset, or a matrix with --a (see --help)");
  }
  BlocksparseInput input = !arguments.file.empty()     ? from_perf(arguments.file)
                           : !arguments.preset.empty() ? from_preset(arguments)
                                                       : from_matrix_market(arguments);
  if (arguments.purify && input.m_sizes != input.k_sizes) {
    throw InputError(arguments.block_sizes + ": --purify needs the same block sizes along m and k");
  }
  input.repetitions = arguments.repetitions.value_or(input.repetitions);
  if (arguments.occupied) input.occupied_states = arguments.occupied;
  input.options.dense = arguments.dense == "auto" ? Dense::where_it_wins
                        : arguments.dense == "on" ? Dense::always
                                                  : Dense::never;
  input.options.matrix_instructions = !arguments.no_matrix_instructions;
  return input;
}

Problem load_problem(const ProcessGrid& grid, const BlocksparseInput& input,
                     const FreeMemory& free) {
  Problem problem = input.load(grid);
  problem.options = input.options;
  problem.options.copy_bytes = input.footprint.copy_bytes_within(free.device_bytes, grid.ranks());
  return problem;
}

}  // namespace runnel::apps
