#pragma once

#include <string>
#include <string_view>

namespace runnel {

/// Throws InputError unless `path` can be written. It changes nothing, so call it before a long
/// run.
void require_writable(const std::string& path);

/// Such as a pipe, a device or /dev/stdout, which cannot be replaced, only added to.
bool is_stream(const std::string& path);

/// Whether both paths lead to one file, which need not exist yet.
bool is_same_file(const std::string& one, const std::string& other);

/// Replaces the file in one step: a reader, or a full disk, never leaves half of it.
void write_file(const std::string& path, std::string_view text);

/// If the disk fills, the file is cut back to what it held before.
void append_to_file(const std::string& path, std::string_view text);

}  // namespace runnel
