# The one part of this folder that runnel-site shares. It needs neither Kokkos nor MPI.
add_library(runnel_record STATIC EXCLUDE_FROM_ALL record.cpp)
target_link_libraries(runnel_record PUBLIC runnel_support nlohmann_json::nlohmann_json)
