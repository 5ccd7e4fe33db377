runnel_library(core
  KERNELS comm/process_grid.cpp comm/ring_check.cpp device/device_context.cpp
          device/portable_blas.cpp engine/kokkos_calls.cpp
  PLAIN runtime.cpp comm/comm_queue.cpp comm/messages.cpp comm/staging.cpp device/device_queue.cpp
        engine/engine.cpp engine/engine_storage.cpp engine/host_queue.cpp engine/lane_handles.cpp
        engine/queue.cpp engine/regions.cpp job/job.cpp job/mpi_session.cpp job/placement.cpp
        trace/trace.cpp
  LINKS runnel_backend runnel_support Kokkos::kokkos Kokkos::kokkoskernels)
