runnel_site_library(compare
  SOURCES accept.cpp answers.cpp baseline.cpp changes.cpp commands.cpp comparison.cpp output.cpp
          peers.cpp rates.cpp
  LINKS runnel_site_records)
