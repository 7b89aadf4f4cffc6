# Lets TARGET include the headers in FOLDER as "demoforge/NAME/...". Each library gets a root of its
# own, so that including a header of a library that is not linked fails to compile.
function(demoforge_include_root target name folder)
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  file(MAKE_DIRECTORY ${root}/demoforge)
  file(CREATE_LINK ${folder} ${root}/demoforge/${name} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# Declares the current folder as the library demoforge::NAME.
function(demoforge_library name)
  add_library(demoforge_${name} STATIC ${ARGN})
  target_compile_features(demoforge_${name} INTERFACE cxx_std_20)
  target_compile_options(demoforge_${name} INTERFACE $<INSTALL_INTERFACE:-ffp-contract=off>)
  add_library(demoforge::${name} ALIAS demoforge_${name})
  demoforge_include_root(demoforge_${name} ${name} ${CMAKE_CURRENT_SOURCE_DIR})
endfunction()

# Compiles files into TARGET, under their paths from the project root. See core/resources.h.
function(demoforge_embed target)
  set(entries "")
  foreach(path ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${path})
    file(READ ${path} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/embedded_files.inc)
  file(WRITE ${output}.new "${entries}")
  file(COPY_FILE ${output}.new ${output} ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()
