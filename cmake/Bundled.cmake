# In an offline bundle, the libraries in bundled/ take the place of the system's.
set(bundled ${PROJECT_SOURCE_DIR}/bundled)
include_directories(SYSTEM ${bundled}/include)
add_compile_definitions(FMT_HEADER_ONLY=1)
set(RUNNEL_TOML_HEADERS ${bundled}/include)

if(RUNNEL_TESTS)
  set(gtest ${bundled}/googletest/googletest)
  set(gmock ${bundled}/googletest/googlemock)
  add_library(gmock STATIC EXCLUDE_FROM_ALL ${gtest}/src/gtest-all.cc ${gmock}/src/gmock-all.cc)
  target_include_directories(gmock SYSTEM PUBLIC ${gtest}/include ${gmock}/include
                             PRIVATE ${gtest} ${gmock})
  target_link_libraries(gmock PUBLIC Threads::Threads)
  add_library(gmock_main STATIC EXCLUDE_FROM_ALL ${gmock}/src/gmock_main.cc)
  target_link_libraries(gmock_main PUBLIC gmock)
  add_library(GTest::gmock ALIAS gmock)
  add_library(GTest::gmock_main ALIAS gmock_main)
endif()

# Nothing else is left to link, so find_package is led to packages with an empty target.
foreach(package fmt nlohmann_json CLI11 GTest)
  set(${package}_DIR ${PROJECT_BINARY_DIR}/bundled)
  file(CONFIGURE OUTPUT ${${package}_DIR}/${package}ConfigVersion.cmake
       CONTENT "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
  file(CONFIGURE OUTPUT ${${package}_DIR}/${package}Config.cmake CONTENT [[
    if(NOT TARGET @package@::@package@)
      add_library(@package@::@package@ INTERFACE IMPORTED)
    endif()
  ]])
endforeach()

if(NOT Kokkos_ROOT)
  set(RUNNEL_KOKKOS_SOURCE ${bundled}/kokkos-3.4.01)
  set(RUNNEL_KOKKOS_BUILDS ${PROJECT_BINARY_DIR}/bundled)
endif()
file(STRINGS ${bundled}/revision RUNNEL_REVISION)
