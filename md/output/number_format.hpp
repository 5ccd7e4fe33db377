#pragma once

#include <string>

namespace runnel::md::internal {

/// A script's printf format for one real number, such as "%14.6f".
class NumberFormat {
 public:
  /// Throws InputError for any other format.
  explicit NumberFormat(std::string format);

  std::string operator()(double value) const;

 private:
  std::string format_;
};

}  // namespace runnel::md::internal
