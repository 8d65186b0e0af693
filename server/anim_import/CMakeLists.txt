fray_module(anim_import TOOL PUBLIC fray::anim fray::content
            PRIVATE fray::gltf assimp::assimp Boost::json fmt::fmt glm::glm pugixml::pugixml)

# assimp brings in Debian's Draco, which exports another version of tinygltf. Whichever is loaded first answers every
# call, and Draco's would corrupt the heap.
fray_find(TinyGLTF::TinyGLTF REQUIRED)
get_target_property(tinygltf_file TinyGLTF::TinyGLTF LOCATION)
target_link_options(fray_anim_import INTERFACE "LINKER:--push-state,--no-as-needed,${tinygltf_file},--pop-state")
