#pragma once

#include "runnel/support/text.hpp"

namespace runnel {

/// Gives what `action` does, and puts the reader's file and line before any InputError of its.
template <class Action>
auto located(const LineReader& lines, Action action) {
  try {
    return action();
  } catch (const InputError& error) {
    lines.fail(error.what());
  }
}

}  // namespace runnel
