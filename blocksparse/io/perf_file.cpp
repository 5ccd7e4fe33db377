#include "runnel/blocksparse/io/perf_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <limits>

namespace runnel::blocksparse::internal {
namespace {

constexpr Index largest_integer = std::numeric_limits<int>::max();

/// The first word of each line that is neither blank nor a comment.
class ValueReader {
 public:
  explicit ValueReader(const TextFile& file) : lines_(file) {}

  std::string word(std::string_view what) {
    const auto words = lines_.next_words('#');
    if (words.empty()) fail(fmt::format("the file ends before {}", what));
    if (words.size() > 1 && parse_real(words[0]) && parse_real(words[1])) {
      fail(fmt::format("found both {} and {} for {}; a line has one number, without spaces",
                       words[0], words[1], what));
    }
    return words.front();
  }

  Index integer(std::string_view what, Index least, Index most = largest_integer) {
    return lines_.integer(word(what), what, least, most);
  }

  double real(std::string_view what) {
    const std::string text = word(what);
    const double value = lines_.real(text, what);
    if (value != 0 && text.find('.') == std::string::npos) {
      fail(fmt::format("{} needs a decimal point: DBCSR reads '{}' as {:g}", what, text,
                       value * 1e-15));
    }
    return value;
  }

  char letter(std::string_view what, std::string_view choices) {
    return letter_in(word(what), what, choices);
  }

  char letter_in(const std::string& text, std::string_view what, std::string_view choices) const {
    const auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    if (text.size() != 1 || choices.find(letter) == std::string_view::npos) {
      fail(fmt::format("expected one of the letters {} for {}, but found '{}'", choices, what,
                       text));
    }
    return letter;
  }

  bool boolean(std::string_view what) { return letter(what, "TF") == 'T'; }

  [[noreturn]] void fail(std::string_view cause) const { lines_.fail(cause); }

 private:
  LineReader lines_;
};

double read_sparsity(ValueReader& read, const char* matrix) {
  const double value = read.real(fmt::format("the sparsity of {}", matrix));
  const double share = value > 1 ? value / 100 : value;
  if (share < 0 || share >= 1) {
    read.fail(fmt::format("the sparsity of {} must be below 1, or a percentage below 100", matrix));
  }
  return share;
}

Op read_op(ValueReader& read, const char* what) {
  return read.letter(what, "NTC") == 'N' ? Op::none : Op::transpose;
}

char read_symmetry(ValueReader& read, const char* matrix, Index rows, Index columns) {
  const std::string what = fmt::format("the symmetry of {}", matrix);
  const std::string text = read.word(what);
  if (text == "a") read.fail(what + " needs a capital A: DBCSR reads 'a' as S");
  const char symmetry = read.letter_in(text, what, "NSAHK");
  if (symmetry != 'N' && rows != columns) {
    read.fail(fmt::format("symmetry {} needs a square {}, but it is {} x {}", symmetry, matrix,
                          rows, columns));
  }
  return symmetry;
}

MatrixB read_symmetries(ValueReader& read, const std::array<Index, 3>& extents,
                        const MultiplyOptions& options) {
  const auto [m, n, k] = extents;
  read_symmetry(read, "A", m, k);
  read_symmetry(read, "B", k, n);
  const char of_c = read_symmetry(read, "C", m, n);
  if (of_c == 'N') return MatrixB::independent;
  if (options.op_a == options.op_b) {
    read.fail(fmt::format("symmetry {} of C needs exactly one of A and B transposed", of_c));
  }
  // The driver does not negate for K, although a real anti-Hermitian matrix is antisymmetric.
  return of_c == 'A' ? MatrixB::minus_a : MatrixB::same_as_a;
}

void read_type(ValueReader& read) {
  const Index type = read.integer("the number type", 1, 7);
  constexpr std::array names{"float", "", "complex float", "complex double"};
  if (type == 3) return;
  read.fail(fmt::format("number type {} ({}) is not supported; only 3 (double) is", type,
                        type % 2 == 1 ? names[type / 2] : "unknown"));
}

void read_limits(ValueReader& read, const std::array<Index, 3>& extents) {
  for (const Index extent : extents) {
    for (const Index full : {Index{1}, extent}) {
      const Index limit = read.integer("a limit of the product", 0);
      if (limit != 0 && limit != full)
        read.fail("limits are not supported; 0 gives the full range");
    }
  }
}

/// The (count, size) pairs repeat until the extent is full; the last block is cut to fit.
std::vector<int> read_block_sizes(ValueReader& read, Index pair_count, Index extent) {
  std::vector<std::pair<Index, Index>> pairs;
  for (Index i = 0; i < pair_count; ++i) {
    const Index count = read.integer("a count of blocks", 1);
    pairs.emplace_back(count, read.integer("a block size", 1));
  }
  std::vector<int> sizes;
  for (std::size_t i = 0; extent > 0; i = (i + 1) % pairs.size()) {
    for (Index emitted = 0; emitted < pairs[i].first && extent > 0; ++emitted) {
      sizes.push_back(static_cast<int>(std::min(pairs[i].second, extent)));
      extent -= sizes.back();
      if (sizes.back() > largest_block_size || sizes.size() > most_blocks_along) {
        read.fail(fmt::format("a dimension can have at most {} blocks, each of at most {}",
                              most_blocks_along, largest_block_size));
      }
    }
  }
  return sizes;
}

}  // namespace

bool PerfCase::agrees_with(const Checksums& found) const {
  const auto agrees = [&](double value, double expected) {
    return std::abs(value - expected) <= tolerance * std::max(std::abs(expected), tolerance);
  };
  return agrees(found.plain, reference->plain) && agrees(found.position, reference->position);
}

PerfCase parse_perf(const TextFile& file) {
  ValueReader read(file);
  PerfCase perf;
  perf.grid_columns = static_cast<int>(read.integer("the process grid's columns", 0));
  read.boolean("the use of RMA");
  if (const std::string operation = read.word("the operation"); operation != "dbcsr_multiply") {
    read.fail(fmt::format("the operation must be dbcsr_multiply, not '{}'", operation));
  }
  const std::array extents{read.integer("M", 1), read.integer("N", 1), read.integer("K", 1)};
  perf.sparsity_a = read_sparsity(read, "A");
  perf.sparsity_b = read_sparsity(read, "B");
  perf.sparsity_c = read_sparsity(read, "C");
  perf.options.op_a = read_op(read, "op(A)");
  perf.options.op_b = read_op(read, "op(B)");
  perf.b = read_symmetries(read, extents, perf.options);
  if (perf.b != MatrixB::independent) perf.sparsity_b = perf.sparsity_a;
  read_type(read);
  perf.options.alpha = read.real("alpha");
  read.real("the imaginary part of alpha");
  perf.options.beta = read.real("beta");
  read.real("the imaginary part of beta");
  read_limits(read, extents);
  perf.options.retain_sparsity = read.boolean("retaining the sparsity");
  perf.repetitions = read.integer("the repetitions", 1);

  std::array<Index, 3> pair_counts{};
  for (Index& count : pair_counts) count = read.integer("a number of (count, size) pairs", 1);
  perf.m_sizes = read_block_sizes(read, pair_counts[0], extents[0]);
  perf.n_sizes = read_block_sizes(read, pair_counts[1], extents[1]);
  if (perf.b != MatrixB::independent && perf.n_sizes != perf.m_sizes) {
    read.fail("a C with a symmetry needs the same block sizes along m and n");
  }
  perf.k_sizes = read_block_sizes(read, pair_counts[2], extents[2]);

  if (!read.boolean("the check")) return perf;
  perf.tolerance = read.real("the tolerance");
  if (perf.tolerance <= 0) read.fail("the tolerance must be positive");
  perf.reference = {read.real("the checksum"), read.real("the position checksum")};
  return perf;
}

}  // namespace runnel::blocksparse::internal
