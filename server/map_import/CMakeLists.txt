find_package(fmt REQUIRED)
find_package(glm REQUIRED)
# Debian's Recast comes with no CMake package.
find_library(RECAST_LIBRARY Recast REQUIRED)

fray_module(map_import UNITY PUBLIC fray::map PRIVATE fray::gltf fmt::fmt glm::glm ${RECAST_LIBRARY})
