find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_demoforge NB_SUPPRESS_WARNINGS
  bindings/carry.cpp bindings/commands.cpp bindings/lerobot_sink.cpp bindings/module.cpp
  bindings/push.cpp bindings/releases.cpp bindings/shelf.cpp)
target_compile_options(nanobind-static PRIVATE -Wno-shadow)
target_link_libraries(_demoforge PRIVATE demoforge_cli ${CMAKE_DL_LIBS})
target_link_options(_demoforge PRIVATE LINKER:--exclude-libs,ALL)

if(SKBUILD)
  find_file(DEFAULT_FONT LiberationSans-Bold.ttf PATHS /usr/share/fonts/truetype
            PATH_SUFFIXES liberation2 liberation REQUIRED)
  find_file(DEFAULT_FONT_LICENCE copyright PATHS /usr/share/doc
            PATH_SUFFIXES fonts-liberation2 fonts-liberation NO_DEFAULT_PATH REQUIRED)
  install(TARGETS _demoforge DESTINATION .)
  install(FILES ${DEFAULT_FONT} DESTINATION demoforge/fonts)
  install(FILES ${DEFAULT_FONT_LICENCE} DESTINATION demoforge/fonts RENAME LICENSE)
else()
  # For mypy.
  nanobind_add_stub(_demoforge_stub MODULE _demoforge OUTPUT _demoforge.pyi
                    PYTHON_PATH ${CMAKE_CURRENT_BINARY_DIR} DEPENDS _demoforge)
endif()
