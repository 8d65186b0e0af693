fray_module(gltf TOOL PUBLIC TinyGLTF::TinyGLTF PRIVATE fmt::fmt)
