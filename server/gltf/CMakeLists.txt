find_package(fmt REQUIRED)
find_package(TinyGLTF REQUIRED)

fray_module(gltf PUBLIC TinyGLTF::TinyGLTF PRIVATE fmt::fmt)
