# How fray's targets are made.
include(GNUInstallDirs)
include(${CMAKE_CURRENT_LIST_DIR}/dependencies.cmake)

# The flags of every target. Fused multiply-add stays off so that one seed gives one result in every build.
function(fray_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                                           -Wno-sign-conversion -Wno-missing-field-initializers)
  # g++ 12 reports the unused alternatives of a moved std::variant, and which ones depends on what it inlines.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${FRAY_WERROR})
endfunction()

# Compiles a target a dozen files at a time, so that the compiler and clang-tidy read their shared headers once. No two
# of its files may then give one name to private things.
function(fray_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 12)
  # g++ takes a batch's files for headers, where a field of a private type would be a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# Links a target, and finds the libraries that are not fray's own.
function(fray_link target scope)
  foreach(library ${ARGN})
    if(NOT library MATCHES "^fray::")
      fray_find(${library} REQUIRED)
    endif()
  endforeach()
  target_link_libraries(${target} ${scope} ${ARGN})
endfunction()

# Gives the library fray_NAME its public name, fray::NAME, here and in the installed package.
function(fray_export name)
  add_library(fray::${name} ALIAS fray_${name})
  set_target_properties(fray_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL PROPERTY FRAY_EXPORTS ON)
  if(FRAY_INSTALL)
    install(TARGETS fray_${name} EXPORT fray COMPONENT libraries INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

# Installs the headers of the current folder's module, but for those named. FRAY_INSTALLED_HEADERS gathers them all.
function(fray_install_headers name)
  set(folder ${CMAKE_CURRENT_SOURCE_DIR}/include/fray/${name})
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*.hpp)
  foreach(header ${ARGN})
    if(NOT header IN_LIST headers)
      message(FATAL_ERROR "INTERNAL_HEADERS: fray::${name} has no ${header}.")
    endif()
    list(REMOVE_ITEM headers ${header})
  endforeach()

  foreach(header ${headers})
    set_property(GLOBAL APPEND PROPERTY FRAY_INSTALLED_HEADERS ${folder}/${header})
    if(FRAY_INSTALL)
      cmake_path(GET header PARENT_PATH within)
      install(FILES ${folder}/${header}
              DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/fray/${name}/${within} COMPONENT libraries)
    endif()
  endforeach()
endfunction()

# Makes the current folder the library fray::NAME: headers for other modules in include/, everything else in src/.
# The library and those headers are installed, but for these:
#   TOOL                      it is a part of the program, and nothing of it is installed
#   INTERNAL                  installed libraries link it, so it is installed without its headers
#   INTERNAL_HEADERS FILE...  these are for fray's own modules alone
function(fray_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "TOOL;INTERNAL" "" "PUBLIC;PRIVATE;INTERNAL_HEADERS")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
  add_library(fray_${name} STATIC ${sources})
  target_include_directories(fray_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> PRIVATE src)
  fray_link(fray_${name} PUBLIC ${arg_PUBLIC})
  fray_link(fray_${name} PRIVATE ${arg_PRIVATE})
  fray_flags(fray_${name})
  fray_batch(fray_${name})

  if(arg_TOOL)
    add_library(fray::${name} ALIAS fray_${name})
    return()
  endif()
  fray_export(${name})
  if(NOT arg_INTERNAL)
    fray_install_headers(${name} ${arg_INTERNAL_HEADERS})
  endif()
endfunction()

# Adds the folders of some modules, and of all that they link. FOLDERS has every module's.
function(fray_add_modules)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "NAMES;FOLDERS")
  list(TRANSFORM arg_FOLDERS REPLACE "^client/cpp$" client OUTPUT_VARIABLE known)
  list(TRANSFORM known REPLACE ".*/" "")

  while(arg_NAMES)
    list(POP_FRONT arg_NAMES name)
    if(TARGET fray::${name})
      continue()
    endif()
    list(FIND known ${name} index)
    if(index EQUAL -1)
      list(JOIN known ", " known)
      message(FATAL_ERROR "FRAY_COMPONENTS: fray has no \"${name}\". It has ${known}.")
    endif()

    list(GET arg_FOLDERS ${index} folder)
    add_subdirectory(${folder})
    get_target_property(linked fray_${name} LINK_LIBRARIES)
    list(FILTER linked INCLUDE REGEX "^fray::")
    list(TRANSFORM linked REPLACE "^fray::" "")
    list(APPEND arg_NAMES ${linked})
  endwhile()
endfunction()
