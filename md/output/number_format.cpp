#include "runnel/md/output/number_format.hpp"

#include <fmt/printf.h>

#include <algorithm>

#include "runnel/support/error.hpp"

namespace runnel::md::internal {

NumberFormat::NumberFormat(std::string format) : format_(std::move(format)) {
  std::string_view rest = format_;
  const auto skip = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({rest.find_first_not_of(characters), rest.size(), most});
    rest.remove_prefix(count);
    return count > 0;
  };
  constexpr std::string_view digits = "0123456789";
  const bool opens = skip("%", 1);
  skip("-+ #0", 5);
  skip(digits, 2);
  if (skip(".", 1)) skip(digits, 2);
  skip("l", 1);
  if (!opens || !skip("eEfgG", 1) || !rest.empty()) {
    throw InputError("'" + format_ + "' is not a format for one real number, such as %14.6f");
  }
}

std::string NumberFormat::operator()(double value) const { return fmt::sprintf(format_, value); }

}  // namespace runnel::md::internal
