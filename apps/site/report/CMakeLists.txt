runnel_site_library(report
                    SOURCES ceilings.cpp commands.cpp efficiency_sections.cpp figures.cpp
                            plot_sections.cpp portability.cpp sections.cpp result_set.cpp
                            formats/csv.cpp formats/html.cpp formats/markdown.cpp formats/svg.cpp
                            import/hpl_log.cpp import/lammps_log.cpp
                    LINKS runnel_site_records)
