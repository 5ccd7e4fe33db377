// Taking a word of an input for a number. Both throw InputError, naming `what` was expected.
#pragma once

#include <string_view>

#include "runnel/support/index.hpp"

namespace runnel {

Index to_integer(std::string_view word, std::string_view what, Index least, Index most);
double to_real(std::string_view word, std::string_view what);

}  // namespace runnel
