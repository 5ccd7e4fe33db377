add_library(runnel_support STATIC memory.cpp numbers.cpp output_file.cpp text.cpp)
target_link_libraries(runnel_support PUBLIC runnel_headers PRIVATE fmt::fmt)
configure_file(version.hpp.in ${RUNNEL_GENERATED_HEADERS}/support/version.hpp)
