// FP64 matrix instructions: a group of threads adds A B to square tiles held in registers.
#pragma once

#include "runnel/backends/blocks.hpp"
#include "runnel/backends/fragments.hpp"

namespace runnel::backend {

#if RUNNEL_SM >= 80

struct MatrixUnit : NvidiaFragments {
  static constexpr bool available = true;

  template <int Rows, int Columns>
  static RUNNEL_DEVICE void multiply_add(double (&c)[Rows][Columns][results],
                                         const double (&a)[Rows], const double (&b)[Columns]) {
    // Hopper reaches its full rate only on two tiles at once. For Blackwell, ptxas refuses that
    // shape in a kernel that has few registers.
    constexpr int paired_rows = RUNNEL_SM == 90 ? Rows / 2 * 2 : 0;
    RUNNEL_UNROLL
    for (int j = 0; j < Columns; ++j) {
      if constexpr (paired_rows > 0) {
        RUNNEL_UNROLL
        for (int i = 0; i < paired_rows; i += 2) {
          asm volatile(
              "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64"
              " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
              : "+d"(c[i][j][0]), "+d"(c[i][j][1]), "+d"(c[i + 1][j][0]), "+d"(c[i + 1][j][1])
              : "d"(a[i]), "d"(a[i + 1]), "d"(b[j]));
        }
      }
      RUNNEL_UNROLL
      for (int i = paired_rows; i < Rows; ++i) {
        asm volatile(
            "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+d"(c[i][j][0]), "+d"(c[i][j][1])
            : "d"(a[i]), "d"(b[j]));
      }
    }
  }
};

#elif (RUNNEL_BACKEND_HIP && RUNNEL_SM == 0) || RUNNEL_SIMULATED_WAVEFRONTS

struct MatrixUnit : AmdFragments {
  static constexpr bool available = true;

  template <int Rows, int Columns>
  static RUNNEL_DEVICE void multiply_add(double (&c)[Rows][Columns][results],
                                         const double (&a)[Rows], const double (&b)[Columns]) {
    using Tile = double __attribute__((vector_size(results * sizeof(double))));
    RUNNEL_UNROLL
    for (int j = 0; j < Columns; ++j) {
      RUNNEL_UNROLL
      for (int i = 0; i < Rows; ++i) {
        Tile sum = {c[i][j][0], c[i][j][1], c[i][j][2], c[i][j][3]};
        sum = __builtin_amdgcn_mfma_f64_16x16x4f64(a[i], b[j], sum, 0, 0, 0);
        RUNNEL_UNROLL
        for (int result = 0; result < results; ++result) c[i][j][result] = sum[result];
      }
    }
  }
};

#else

struct MatrixUnit {
  static constexpr bool available = false;
  static constexpr int group_size = 1;
  static constexpr int tile = 1;
  static constexpr int depth = 1;

  static RUNNEL_FUNCTION int operand_index(int /*member*/) { return 0; }
  static RUNNEL_FUNCTION int operand_depth(int /*member*/) { return 0; }
};

#endif

}  // namespace runnel::backend
