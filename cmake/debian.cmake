# `cpack` makes two packages for Debian 12: fray, and libfray-dev.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The fray authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME fray)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION "The shard and its tools, with their pages and the example games.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS ca-certificates)

set(CPACK_DEBIAN_LIBRARIES_PACKAGE_NAME libfray-dev)
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARIES_DESCRIPTION "Headers, static libraries and the CMake package.")
set(CPACK_DEBIAN_LIBRARIES_PACKAGE_DEPENDS libstdc++-12-dev)
# Only recommended, since fray::aoi and fray::combat need none of them.
set(linked pkg-config libboost1.81-dev libboost-json1.81-dev libprotobuf-dev liblua5.4-dev librocksdb-dev libpq-dev
           libtomlplusplus-dev libpugixml-dev zlib1g-dev libzstd-dev libzip-dev libspdlog-dev libfmt-dev
           prometheus-cpp-dev libcurl4-openssl-dev libssl-dev)
list(JOIN linked ", " CPACK_DEBIAN_LIBRARIES_PACKAGE_RECOMMENDS)

include(CPack)
