fray_module(gltf PUBLIC TinyGLTF::TinyGLTF PRIVATE fmt::fmt)
