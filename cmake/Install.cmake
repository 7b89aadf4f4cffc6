# `make install` and `make deb`: the programs, and the libraries as the CMake package demoforge.
include(GNUInstallDirs)

install(TARGETS demoforge)
if(DEMOFORGE_TRAINER)
  install(TARGETS demoforge-train)
endif()
install(FILES packaging/demoforge.bash RENAME demoforge
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(PROGRAMS packaging/generate.sbatch DESTINATION ${CMAKE_INSTALL_DATADIR}/demoforge)
install(FILES LICENSE RENAME copyright DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR})

foreach(name core dataset glyph push carry shelf tasks export)
  set_target_properties(demoforge_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS demoforge_${name} EXPORT libraries INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY lib/${name} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/demoforge
          FILES_MATCHING PATTERN "*.h" PATTERN web EXCLUDE)
endforeach()
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/demoforge)
install(EXPORT libraries NAMESPACE demoforge:: FILE Targets.cmake DESTINATION ${package_folder})
install(FILES cmake/Dependencies.cmake cmake/demoforge-config.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Demoforge project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Demonstration datasets that replay and regenerate exactly")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "fonts-liberation2, libopenblas0-pthread")
include(CPack)
