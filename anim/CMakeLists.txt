find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

fray_module(anim UNITY PUBLIC fray::combat PRIVATE fray::proto fmt::fmt Threads::Threads)
