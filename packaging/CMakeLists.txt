include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(data_destination ${CMAKE_INSTALL_DATADIR}/shader-baker)
set(client_destination ${data_destination}/client)
set(cmake_destination ${CMAKE_INSTALL_DATADIR}/cmake/ShaderBaker)
set(CMAKE_INSTALL_DOCDIR ${CMAKE_INSTALL_DATADIR}/doc/shader-baker)
set(integrations ${PROJECT_SOURCE_DIR}/integrations)

configure_package_config_file(${integrations}/cmake/ShaderBakerConfig.cmake.in ShaderBakerConfig.cmake
  INSTALL_DESTINATION ${cmake_destination}
  PATH_VARS CMAKE_INSTALL_BINDIR client_destination)
write_basic_package_version_file(ShaderBakerConfigVersion.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(TARGETS baker baker-glslc baker-shadermake)
if(NOT WIN32)  # There, a library suits one compiler and runtime, so engines build the client from its sources.
  install(TARGETS baker_client)
endif()
cmake_path(SET bundle_destination NORMALIZE ${CMAKE_INSTALL_BINDIR}/../lib/shader-baker)
if(bundled_libraries)
  install(FILES ${bundled_libraries} DESTINATION ${bundle_destination})
endif()
install(DIRECTORY ${integrations}/client/include/baker TYPE INCLUDE)
install(DIRECTORY ${integrations}/client/ DESTINATION ${client_destination})
install(DIRECTORY ${integrations}/unreal DESTINATION ${data_destination} USE_SOURCE_PERMISSIONS
        PATTERN CMakeLists.txt EXCLUDE)
install(FILES ${integrations}/cmake/ShaderBaker.cmake ${integrations}/cmake/ShaderBakerClean.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ShaderBakerConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ShaderBakerConfigVersion.cmake DESTINATION ${cmake_destination})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${data_destination} PATTERN viewer EXCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/config/baker.schema.json ${integrations}/systemd/baker@.service
        DESTINATION ${data_destination})
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs licenses DESTINATION ${CMAKE_INSTALL_DOCDIR})
if(BAKER_WINDOWS_PREFIX)
  install(DIRECTORY ${BAKER_WINDOWS_PREFIX}/share/licenses DESTINATION ${CMAKE_INSTALL_DOCDIR})
endif()

if(NOT WIN32)
  add_custom_command(OUTPUT baker.1
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/man_page.py $<TARGET_FILE:baker> baker.1
    DEPENDS baker man_page.py
    COMMENT "Writing the man page"
    VERBATIM)
  add_custom_target(baker_man_page ALL DEPENDS baker.1)
  foreach(name baker baker-glslc baker-shadermake)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/baker.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${name}.1)
  endforeach()
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME baker)
  install(FILES completion.zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions RENAME _baker)
endif()

if(WIN32)
  set(CPACK_GENERATOR ZIP)
  set(system windows)
elseif(APPLE)
  set(CPACK_GENERATOR TGZ)
  set(system macos)
else()
  set(CPACK_GENERATOR TGZ DEB)
  set(system linux)
endif()
set(CPACK_PACKAGE_NAME shader-baker)
set(CPACK_PACKAGE_FILE_NAME shader-baker-${PROJECT_VERSION}-${system}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "The Shader Baker project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Compiles, optimizes and caches every permutation of your shaders")
set(CPACK_PACKAGE_DESCRIPTION "A daemon for hot reload, a drop-in for glslc, a CMake package and a client library.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libssl3")  # They are loaded only when they are needed.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libzstd-dev)  # For a client that reads compressed packs.
include(CPack)
