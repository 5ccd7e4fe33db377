#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace runnel::md {

/// Evaluates a formula of LAMMPS's `variable equal`: numbers, PI, + - * / % ^, functions of one
/// argument, and `v_name`, whose value `variable` gives. Throws InputError.
double evaluate(std::string_view formula,
                const std::function<double(const std::string&)>& variable);

}  // namespace runnel::md
