# What is installed beside the modules' own libraries and headers. There are two components: program and libraries.
include(CMakePackageConfigHelpers)

# FRAY_COMPONENTS may name nothing but tools.
get_property(exports GLOBAL PROPERTY FRAY_EXPORTS)
if(NOT exports)
  return()
endif()

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/fray)
write_basic_package_version_file(fray-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT fray NAMESPACE fray:: FILE fray-targets.cmake DESTINATION ${package} COMPONENT libraries)
install(FILES cmake/fray-config.cmake cmake/dependencies.cmake ${PROJECT_BINARY_DIR}/fray-config-version.cmake
        DESTINATION ${package} COMPONENT libraries)
install(FILES LICENSE DESTINATION share/doc/libfray-dev RENAME copyright COMPONENT libraries)

if(NOT TARGET fray)
  return()
endif()

# The program looks in ../share/fray, so these two folders are not the installer's to choose.
install(TARGETS fray DESTINATION bin COMPONENT program)
install(DIRECTORY examples/arena examples/embedding examples/quest examples/starter
        DESTINATION share/fray COMPONENT program PATTERN CMakeLists.txt EXCLUDE)
install(FILES lua_ext/api/fray.lua server/workbench/api/scenario.lua
        DESTINATION share/fray/annotations COMPONENT program)
if(FRAY_ESBUILD)
  install(DIRECTORY ${PROJECT_BINARY_DIR}/share/fray/web DESTINATION share/fray COMPONENT program)
endif()

install(FILES deploy/fray.service DESTINATION lib/systemd/system COMPONENT program)
install(FILES deploy/fray.toml deploy/public.conf deploy/prometheus/alerts.yml deploy/grafana/shard.json
        DESTINATION share/fray/deploy COMPONENT program)
install(FILES LICENSE DESTINATION share/doc/fray RENAME copyright COMPONENT program)

# The manual keeps the layout of the checkout, so that the links between its pages hold.
install(DIRECTORY docs DESTINATION share/doc/fray COMPONENT program)
install(FILES README.md LICENSE DESTINATION share/doc/fray COMPONENT program)
foreach(part client/ts client/web deploy)
  install(FILES ${part}/README.md DESTINATION share/doc/fray/${part} COMPONENT program)
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/debian.cmake)
endif()
