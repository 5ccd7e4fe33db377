#pragma once

namespace runnel {

/// How values are combined, over the ranks or on the device.
enum class Reduction { sum, min, max };

}  // namespace runnel
