// Which lane holds which element in each vendor's FP64 matrix instruction.
//
// In one step, each lane supplies for every tile one element of A, at (operand_index,
// operand_depth), and one of B, at (operand_depth, operand_index). It holds `results` elements of
// each tile.
#pragma once

#include "runnel/support/markers.hpp"

namespace runnel::backend {

/// mma.m8n8k4.f64.
struct NvidiaFragments {
  static constexpr int lanes = 32;
  static constexpr int tile = 8;
  static constexpr int depth = 4;
  static constexpr int results = 2;

  static RUNNEL_FUNCTION int operand_index(int lane) { return lane / 4; }
  static RUNNEL_FUNCTION int operand_depth(int lane) { return lane % 4; }
  static RUNNEL_FUNCTION int result_row(int lane, int /*result*/) { return lane / 4; }
  static RUNNEL_FUNCTION int result_column(int lane, int result) { return 2 * (lane % 4) + result; }
};

/// v_mfma_f64_16x16x4f64, whose results lie otherwise than those of its FP32 twin.
struct AmdFragments {
  static constexpr int lanes = 64;
  static constexpr int tile = 16;
  static constexpr int depth = 4;
  static constexpr int results = 4;

  static RUNNEL_FUNCTION int operand_index(int lane) { return lane % 16; }
  static RUNNEL_FUNCTION int operand_depth(int lane) { return lane / 16; }
  static RUNNEL_FUNCTION int result_row(int lane, int result) { return lane / 16 + 4 * result; }
  static RUNNEL_FUNCTION int result_column(int lane, int /*result*/) { return lane % 16; }
};

}  // namespace runnel::backend
