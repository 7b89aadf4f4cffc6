add_executable(tune-planner EXCLUDE_FROM_ALL tune_planner.cpp)
target_link_libraries(tune-planner PRIVATE demoforge::push)
