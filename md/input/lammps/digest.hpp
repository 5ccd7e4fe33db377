#pragma once

#include <cstdint>
#include <string>

namespace runnel::md::internal {

/// Folds a substituted command into the digest, unless it cannot change how the atoms move.
/// Records keep digests, so the result must be the same in every release.
std::uint64_t with_command(std::uint64_t digest, const std::string& command);

}  // namespace runnel::md::internal
