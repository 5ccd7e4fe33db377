// HPL's report, in the form that other tools parse.
#pragma once

#include <ostream>

#include "runnel/hpl/benchmark/benchmark.hpp"
#include "runnel/hpl/benchmark/input.hpp"

namespace runnel::hpl::internal {

/// Such as WR11C2R4.
std::string variant_code(const Case& test);

class Report {
 public:
  /// Writes the heading.
  Report(std::ostream& out, const Input& input, Precision precision = Precision::fp64);

  void add(const Case& test, const Result& result);
  /// Writes the totals.
  void finish();

 private:
  void write(const std::string& text);

  std::ostream& out_;
  bool checking_;
  int tests_ = 0;
  int failed_ = 0;
};

}  // namespace runnel::hpl::internal
