#include "hpl/input.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace runnel::hpl {
namespace {

constexpr std::size_t lines_in_format = 31;
constexpr std::size_t most_cases = 1'000'000;
constexpr Index unbounded = Input::largest_size;

/// Values are found by their position; whatever follows them on a line is a label.
class LineReader {
 public:
  explicit LineReader(const TextFile& file) : file_(file) {}

  void skip() { ++line_; }

  std::string word_or(const std::string& fallback) {
    const auto words = next("the output file");
    return words.empty() ? fallback : words.front();
  }

  std::vector<Index> integers(std::string_view what, Index count, Index least, Index most) {
    const auto words = next(what);
    std::vector<Index> values;
    for (Index i = 0; i < count; ++i) {
      const std::string word = i < static_cast<Index>(words.size()) ? words[i] : "";
      const auto value = parse_integer(word);
      if (!value && i > 0) {
        fail(fmt::format("expected {} values of {}, as counted above, but found {}", count, what,
                         i));
      }
      if (!value) fail(fmt::format("expected a whole number for {}, but found '{}'", what, word));
      if (*value < least || *value > most) {
        fail(fmt::format("{} must be from {} to {}, not {}", what, least, most, *value));
      }
      values.push_back(*value);
    }
    return values;
  }

  Index integer(std::string_view what, Index least, Index most = unbounded) {
    return integers(what, 1, least, most).front();
  }

  /// A line with a count, then a line with at least that many values.
  std::vector<Index> list(std::string_view what, Index least, Index most = unbounded) {
    const Index count = integer(fmt::format("the count of {}", what), 1);
    return integers(what, count, least, most);
  }

  double real(std::string_view what) {
    const auto words = next(what);
    const std::string word = words.empty() ? "" : words.front();
    const auto value = parse_real(word);
    if (!value) fail(fmt::format("expected a number for {}, but found '{}'", what, word));
    return *value;
  }

 private:
  std::vector<std::string> next(std::string_view what) {
    if (++line_ > file_.lines.size()) {
      fail(fmt::format("the file ends before {}; HPL.dat has {} lines", what, lines_in_format));
    }
    const std::string& line = file_.lines[line_ - 1];
    return split_words(std::string_view(line).substr(0, line.find('#')));
  }

  [[noreturn]] void fail(std::string_view cause) const { file_.fail(line_, cause); }

  const TextFile& file_;
  std::size_t line_ = 0;
};

void refuse_other_dialects(const TextFile& file) {
  std::size_t lines = file.lines.size();
  while (lines > 0 && split_words(file.lines[lines - 1]).empty()) --lines;
  if (lines != 14 && lines != 27) return;
  file.fail(lines, fmt::format("the file ends here, as one for {} does; HPL.dat has {} lines",
                               lines == 14 ? "HPL-MxP" : "HPL-GPU", lines_in_format));
}

}  // namespace

Input parse_input(const TextFile& file) {
  refuse_other_dialects(file);
  LineReader read(file);
  Input input;
  read.skip();
  read.skip();
  input.output_file = read.word_or(input.output_file);
  input.output_device = read.integer("the output device", -unbounded);
  input.sizes = read.list("N", 0);
  input.block_sizes = read.list("NB", 1);
  input.column_major = read.integer("PMAP", 0, 1) == 1;
  const auto ps = read.list("P", 1);
  const auto qs = read.integers("Q", static_cast<Index>(ps.size()), 1, unbounded);
  input.grids.clear();
  for (std::size_t i = 0; i < ps.size(); ++i) input.grids.push_back({ps[i], qs[i]});
  input.threshold = read.real("the threshold");
  input.panel_factorizations = read.list("PFACT", 0, 2);
  input.stopping_sizes = read.list("NBMIN", 1);
  input.divisions = read.list("NDIV", 2);
  input.recursive_factorizations = read.list("RFACT", 0, 2);
  input.broadcasts = read.list("BCAST", 0);  // Vendors have added variants beyond netlib's six.
  input.depths = read.list("DEPTH", 0);
  input.swap = read.integer("SWAP", 0);
  input.swap_threshold = read.integer("the swapping threshold", 0);
  input.l1_transposed = read.integer("the form of L1", 0, 1) == 0;
  input.u_transposed = read.integer("the form of U", 0, 1) == 0;
  input.equilibration = read.integer("equilibration", 0, 1) == 1;
  input.alignment = read.integer("the memory alignment", 0);
  return input;
}

std::vector<Case> Input::cases() const {
  Case first;
  first.column_major = column_major;
  std::vector<Case> all{first};
  const auto vary = [&all](auto member, const auto& values) {
    if (all.size() * values.size() > most_cases) {
      throw InputError(fmt::format("the input asks for more than {} tests", most_cases));
    }
    std::vector<Case> varied;
    for (const Case& base : all) {
      for (const auto& value : values) varied.emplace_back(base).*member = value;
    }
    all = std::move(varied);
  };
  vary(&Case::grid, grids);
  vary(&Case::n, sizes);
  vary(&Case::nb, block_sizes);
  vary(&Case::depth, depths);
  vary(&Case::broadcast, broadcasts);
  vary(&Case::recursive_factorization, recursive_factorizations);
  vary(&Case::panel_factorization, panel_factorizations);
  vary(&Case::stopping_size, stopping_sizes);
  vary(&Case::divisions, divisions);
  return all;
}

}  // namespace runnel::hpl
