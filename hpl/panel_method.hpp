#pragma once

namespace runnel::hpl {

/// How the ranks of a process column find a panel's pivots. Both are exact partial pivoting.
enum class PanelMethod {
  by_cost,
  gather,   ///< A few columns are gathered on one rank, and the next few on another.
  exchange  ///< The ranks exchange their candidates for each column, and no column is gathered.
};

}  // namespace runnel::hpl
