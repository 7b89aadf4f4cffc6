demoforge_library(core
  files.cpp intervals.cpp isolate.cpp json.cpp parallel.cpp portable_math.cpp profile.cpp progress.cpp random.cpp
  resources.cpp schema.cpp settings.cpp sha256.cpp text.cpp)
target_link_libraries(demoforge_core
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE OpenSSL::Crypto TBB::tbb tomlplusplus::tomlplusplus)
target_include_directories(demoforge_core SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR} ${VALIJSON_INCLUDE_DIR})
set_source_files_properties(resources.cpp PROPERTIES
  COMPILE_DEFINITIONS DEMOFORGE_VERSION="${PROJECT_VERSION}")

file(GLOB resources CONFIGURE_DEPENDS
  ${PROJECT_SOURCE_DIR}/fonts.lock
  ${PROJECT_SOURCE_DIR}/pipelines/*.toml
  ${PROJECT_SOURCE_DIR}/pipelines/recipes/*.toml
  ${PROJECT_SOURCE_DIR}/manifests/*-tasks.json
  ${PROJECT_SOURCE_DIR}/schemas/*.json
  ${PROJECT_SOURCE_DIR}/lib/*/web/*)
demoforge_embed(demoforge_core ${resources})

if(DEMOFORGE_SANITIZE STREQUAL "thread")
  # Debian's TBB is not instrumented, so its inline half must not be either. parallel.cpp is its
  # only user, and tells the sanitizer where work forks and joins.
  set_source_files_properties(parallel.cpp PROPERTIES
    COMPILE_OPTIONS -fno-sanitize=thread COMPILE_DEFINITIONS DEMOFORGE_ANNOTATE_THREADS)
endif()
