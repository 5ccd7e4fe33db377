#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace runnel::md {

/// Evaluates a formula of LAMMPS's `variable equal`: numbers, PI, + - * / % ^, functions of one
/// argument, and other names, such as `v_x` and `temp`, which `value_of` looks up. Throws
/// InputError.
double evaluate(std::string_view formula,
                const std::function<double(const std::string&)>& value_of);

}  // namespace runnel::md
