# Building headers_alone compiles each header by itself, which sources compiled in batches cannot
# show. Those of a GPU's back end, and the variants of blocks.hpp, are reached only through others.
set(patterns include support backends core hpl blocksparse md apps)
list(TRANSFORM patterns REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.hpp")
file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(FILTER headers EXCLUDE REGEX "^backends/(cuda|hip|gpu|host|wavefronts)/")

add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(headers_alone PRIVATE Runnel::core fmt::fmt CLI11::CLI11
                      nlohmann_json::nlohmann_json)
target_compile_options(headers_alone PRIVATE -O0)
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT alone/${header}.cpp CONTENT "#include \"${header}\"\n")
  target_sources(headers_alone PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/alone/${header}.cpp)
endforeach()
# It is no part of the build that clang-tidy checks.
set_target_properties(headers_alone PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
