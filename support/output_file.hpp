#pragma once

#include <string>
#include <string_view>

namespace runnel {

/// Throws InputError unless `path` can be written. It changes nothing, so call it before a long
/// run.
void require_writable(const std::string& path);

/// Replaces the file in one step: a reader, or a full disk, never leaves half of it.
void write_file(const std::string& path, std::string_view text);

/// If the disk fills, the file is cut back to what it held before.
void append_to_file(const std::string& path, std::string_view text);

}  // namespace runnel
