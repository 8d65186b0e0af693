fray_module(map_import PUBLIC fray::map PRIVATE fray::gltf fmt::fmt glm::glm Plain::Recast)
