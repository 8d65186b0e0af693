find_package(assimp REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(pugixml REQUIRED)
find_package(TinyGLTF REQUIRED)

fray_module(anim_import UNITY PUBLIC fray::anim fray::content
                        PRIVATE fray::gltf assimp::assimp Boost::json fmt::fmt glm::glm pugixml::pugixml)

# assimp brings in Debian's Draco, which exports another version of tinygltf. Whichever is loaded first answers every
# call, and Draco's would corrupt the heap.
get_target_property(tinygltf_file TinyGLTF::TinyGLTF LOCATION)
target_link_options(fray_anim_import INTERFACE "LINKER:--push-state,--no-as-needed,${tinygltf_file},--pop-state")
