configure_file(session/provenance.hpp.in session/provenance.hpp)

add_library(runnel_apps STATIC)
runnel_plain_sources(runnel_apps
                     cli/command_line.cpp
                     session/environment.cpp session/gpu_aware.cpp session/progress.cpp
                     session/session.cpp
                     records/job_description.cpp records/meter.cpp records/peaks.cpp
                     records/record_file.cpp records/telemetry.cpp
                     blocksparse/command.cpp blocksparse/input.cpp blocksparse/record.cpp
                     hpl/command.cpp hpl/summary.cpp md/command.cpp md/record.cpp demo/demo.cpp
                     USES CLI11::CLI11 nlohmann_json::nlohmann_json)
add_subdirectory(suite)
runnel_optimise_lightly(runnel_apps_plain runnel_suite)
target_link_libraries(runnel_apps PUBLIC runnel_record Runnel::hpl Runnel::blocksparse Runnel::md)

add_subdirectory(doctor)

foreach(program runnel xhpl)
  add_executable(${program})
  runnel_plain_sources(${program} ${program}_main.cpp session/openblas_guard.cpp)
  target_link_libraries(${program} PRIVATE runnel_apps)
endforeach()
