# Without DEMOFORGE_FUZZERS it is never built, but still has a compile command for clang-tidy.
add_executable(fuzz-readers EXCLUDE_FROM_ALL readers.cpp ${PROJECT_SOURCE_DIR}/lib/learn/safetensors.cpp)
demoforge_include_root(fuzz-readers learn ${PROJECT_SOURCE_DIR}/lib/learn)
target_link_libraries(fuzz-readers PRIVATE demoforge::tasks)
target_link_options(fuzz-readers PRIVATE -fsanitize=fuzzer)
