demoforge_library(tasks registry.cpp)
target_link_libraries(demoforge_tasks PUBLIC demoforge::carry demoforge::push demoforge::shelf)
