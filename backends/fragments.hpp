// Which thread holds which element in each vendor's FP64 matrix instruction.
//
// A group of threads runs the instruction together. In one step, each member supplies for every
// tile one element of A, at (operand_index, operand_depth), and one of B, at (operand_depth,
// operand_index). It holds `results` elements of each tile.
#pragma once

#include "runnel/support/markers.hpp"

namespace runnel::backend {

/// The layout of mma.m8n8k4.f64.
struct NvidiaFragments {
  static constexpr int group_size = 32;
  static constexpr int tile = 8;
  static constexpr int depth = 4;
  static constexpr int results = 2;

  static RUNNEL_FUNCTION int operand_index(int member) { return member / 4; }
  static RUNNEL_FUNCTION int operand_depth(int member) { return member % 4; }
  static RUNNEL_FUNCTION int result_row(int member, int /*result*/) { return member / 4; }
  static RUNNEL_FUNCTION int result_column(int member, int result) {
    return 2 * (member % 4) + result;
  }
};

/// The layout of v_mfma_f64_16x16x4f64. Its results are not laid out as its FP32 twin's are.
struct AmdFragments {
  static constexpr int group_size = 64;
  static constexpr int tile = 16;
  static constexpr int depth = 4;
  static constexpr int results = 4;

  static RUNNEL_FUNCTION int operand_index(int member) { return member % 16; }
  static RUNNEL_FUNCTION int operand_depth(int member) { return member / 16; }
  static RUNNEL_FUNCTION int result_row(int member, int result) { return member / 16 + 4 * result; }
  static RUNNEL_FUNCTION int result_column(int member, int /*result*/) { return member % 16; }
};

}  // namespace runnel::backend
