// Checks for programs that depend on nothing but the installed package.
#pragma once

#include <cmath>
#include <stdexcept>
#include <string>

#define EXPECT(...) expect_at(__LINE__, #__VA_ARGS__, (__VA_ARGS__))

inline void expect_at(int line, const char* claim, bool holds) {
  if (!holds) throw std::logic_error("line " + std::to_string(line) + ": false: " + claim);
}

inline bool near(double a, double b, double tolerance = 1e-10) {
  return std::abs(a - b) <= tolerance;
}

template <class Expected, class Action>
bool throws(Action action) {
  try {
    action();
  } catch (const Expected&) {
    return true;
  }
  return false;
}
