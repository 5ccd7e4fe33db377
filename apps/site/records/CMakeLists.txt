runnel_site_library(records SOURCES names.cpp printing.cpp reader.cpp series.cpp LINKS runnel_record)
