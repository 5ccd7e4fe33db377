#include "runnel/blocksparse/io/block_sizes.hpp"

#include <fmt/core.h>

#include "runnel/blocksparse/matrix/matrix.hpp"

namespace runnel::blocksparse::internal {

BlockSizesFile::BlockSizesFile(const TextFile& file) {
  LineReader lines(file);
  char label = unlabelled;
  for (auto words = lines.next_words('#'); !words.empty(); words = lines.next_words('#')) {
    for (const std::string& word : words) {
      if (const std::string name = lower_case(word); name == "m" || name == "n" || name == "k") {
        label = name.front();
        if (!lists_.emplace(label, List{lines.place(), {}}).second) {
          lines.fail(fmt::format("the sizes along {} were already given", name));
        }
      } else {
        const auto size =
            static_cast<int>(lines.integer(word, "a block size", 1, largest_block_size));
        lists_.emplace(label, List{lines.place(), {}}).first->second.sizes.push_back(size);
      }
    }
  }
  end_ = lines.place();
}

std::vector<int> BlockSizesFile::cut(char dimension, Index extent, const std::string& what) const {
  const auto found = lists_.find(lists_.count(dimension) > 0 ? dimension : unlabelled);
  if (found == lists_.end() || found->second.sizes.empty()) {
    throw InputError(fmt::format("{}: there are no block sizes along {}", end_, dimension));
  }
  const auto& [place, listed] = found->second;
  const Index sum = extent_of(listed);
  if (extent % sum != 0) {
    throw InputError(
        fmt::format("{}: the block sizes add up to {}, which does not divide the {} {}", place, sum,
                    extent, what));
  }
  if (static_cast<std::size_t>(extent / sum) > most_blocks_along / listed.size()) {
    throw InputError(fmt::format("{}: the {} {} would be more than {} blocks", place, extent, what,
                                 most_blocks_along));
  }
  std::vector<int> sizes;
  for (Index filled = 0; filled < extent; filled += sum)
    sizes.insert(sizes.end(), listed.begin(), listed.end());
  return sizes;
}

}  // namespace runnel::blocksparse::internal
