# Where the libraries that fray links come from. Both the build and the installed package read this file.

# For a library that has no usable CMake package.
function(fray_find_plain target name mode)
  list(REMOVE_ITEM mode QUIET)
  find_library(FRAY_${name}_LIBRARY ${name} ${mode})
  if(FRAY_${name}_LIBRARY)
    add_library(${target} UNKNOWN IMPORTED)
    set_target_properties(${target} PROPERTIES IMPORTED_LOCATION ${FRAY_${name}_LIBRARY})
  endif()
endfunction()

function(fray_find_with_pkg_config name module mode)
  find_package(PkgConfig ${mode})
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(${name} ${mode} IMPORTED_TARGET GLOBAL ${module})
  endif()
endfunction()

# fray_find(TARGET REQUIRED|QUIET) looks for whatever defines an imported target.
function(fray_find target mode)
  if(TARGET ${target})
    return()
  endif()
  string(REGEX REPLACE "::.*" "" package ${target})

  if(target STREQUAL "Boost::headers")
    find_package(Boost 1.81 ${mode} CONFIG)
  elseif(target STREQUAL "Boost::json")
    find_package(Boost 1.81 ${mode} CONFIG COMPONENTS json)
  elseif(package STREQUAL "OpenSSL")
    find_package(OpenSSL 3 ${mode})
  elseif(package STREQUAL "protobuf")
    find_package(Protobuf ${mode})
  elseif(package MATCHES "^(RocksDB|zstd)$")
    find_package(${package} ${mode} CONFIG)
  elseif(target STREQUAL "PkgConfig::Lua")
    # The C++ build of Lua raises errors as exceptions, so they unwind destructors.
    fray_find_with_pkg_config(Lua lua5.4-c++ ${mode})
  elseif(target STREQUAL "PkgConfig::libzip")
    # libzip's own CMake package fails unless its command-line tools are installed too.
    fray_find_with_pkg_config(libzip libzip ${mode})
  elseif(target STREQUAL "Plain::prometheus")
    # Its CMake package also asks for the libraries of its own HTTP server and client, which the shard does not use.
    fray_find_plain(${target} prometheus-cpp-core ${mode})
  elseif(target STREQUAL "Plain::Recast")
    # Debian's Recast comes with no CMake package.
    fray_find_plain(${target} Recast ${mode})
  else()
    find_package(${package} ${mode})
  endif()
endfunction()
