# The libraries are static, so a program that links them needs their dependencies too.
enable_language(C)  # for FindHDF5
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/Targets.cmake)
