#pragma once

namespace runnel::backend {

/// Later work in one of the vendor's streams waits for the work that another has now. The host
/// does not. It does nothing in a host build.
void make_stream_wait(void* waiting, void* awaited);

}  // namespace runnel::backend
