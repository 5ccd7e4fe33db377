configure_file(provenance.hpp.in provenance.hpp)

add_library(runnel_apps STATIC)
runnel_plain_sources(runnel_apps blocksparse.cpp blocksparse_input.cpp command_line.cpp gpu_aware.cpp
                     environment.cpp hpl.cpp hpl_summary.cpp md.cpp peaks.cpp progress.cpp record.cpp session.cpp
                     blocksparse_record.cpp md_record.cpp meter.cpp record_file.cpp telemetry.cpp
                     USES CLI11::CLI11 nlohmann_json::nlohmann_json)
add_subdirectory(suite)
target_link_libraries(runnel_apps PUBLIC Runnel::hpl Runnel::blocksparse Runnel::md)

add_subdirectory(doctor)

foreach(program runnel xhpl)
  add_executable(${program})
  runnel_plain_sources(${program} ${program}_main.cpp openblas_guard.cpp)
  target_link_libraries(${program} PRIVATE runnel_apps)
endforeach()
