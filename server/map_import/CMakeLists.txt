fray_module(map_import UNITY PUBLIC fray::map PRIVATE fray::gltf fmt::fmt glm::glm Plain::Recast)
