// One stage of a multiply, by stacks.
#pragma once

#include "runnel/blocksparse/kernels/packing.hpp"
#include "runnel/blocksparse/symbolic/batches.hpp"

namespace runnel::blocksparse::internal {

class StackMultiply {
 public:
  /// Counts the products, and waits. If all their stacks fit `kept_bytes`, they are listed only in
  /// the first run.
  StackMultiply(Runtime& runtime, const Factors& factors, const BlockMatrix& c, Addend addend,
                const MultiplyOptions& options, Index kept_bytes);

  /// Sets C to alpha A B plus the addend. The patterns must be those that were counted.
  void run(Runtime& runtime, Factors factors, const BlockMatrix& old_c, const BlockMatrix& c,
           const MultiplyOptions& options);

  const Statistics& statistics() const { return plan_.statistics; }

 private:
  /// A batch's stacks.
  struct Lists {
    Vector<Product> products;
    Vector<Tile> tiles;
  };

  std::vector<Lists> room_for_lists(Runtime& runtime) const;

  Addend addend_;
  Batches plan_;
  std::optional<Packing> packing_;
  bool keeps_lists_;
  std::vector<Lists> kept_;
};

}  // namespace runnel::blocksparse::internal
