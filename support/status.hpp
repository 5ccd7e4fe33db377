#pragma once

namespace runnel {

/// How a run ended. It is unchecked where the input turned the check off.
enum class Status { passed, failed, unchecked };

}  // namespace runnel
