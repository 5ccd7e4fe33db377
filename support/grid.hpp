#pragma once

namespace runnel {

/// The P of the squarest grid of that many ranks. It is at most Q.
inline int squarest_rows(int ranks) {
  int rows = 1;
  for (int p = 2; p * p <= ranks; ++p) {
    if (ranks % p == 0) rows = p;
  }
  return rows;
}

}  // namespace runnel
