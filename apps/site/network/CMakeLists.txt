runnel_site_library(network
  SOURCES commands.cpp hpl.cpp link.cpp md.cpp scaling_study.cpp traffic.cpp workload.cpp
  LINKS runnel_site_records)
