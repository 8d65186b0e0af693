fray_module(map_import TOOL PUBLIC fray::map PRIVATE fray::gltf fmt::fmt glm::glm Plain::Recast)
