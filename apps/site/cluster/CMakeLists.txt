runnel_site_library(cluster LINKS runnel_site_records
                    SOURCES build.cpp commands.cpp modules.cpp profile.cpp shell.cpp words.cpp
                            discovery/discover.cpp discovery/gpu_models.cpp discovery/nodes.cpp
                            discovery/pbs_text.cpp discovery/slurm_text.cpp jobs/collect.cpp
                            jobs/job_folder.cpp jobs/job_script.cpp jobs/plan.cpp jobs/scheduler.cpp
                            jobs/submit.cpp)

# toml++ is used as headers alone, so that the program needs no library of it.
find_path(RUNNEL_TOML_HEADERS toml++/toml.h REQUIRED)
target_include_directories(runnel_site_cluster SYSTEM PRIVATE ${RUNNEL_TOML_HEADERS})
target_compile_definitions(runnel_site_cluster PRIVATE TOML_HEADER_ONLY=1 TOML_ENABLE_FORMATTERS=0)
