fray_module(anim PUBLIC fray::combat PRIVATE fray::proto fmt::fmt Threads::Threads INTERNAL_HEADERS codec.hpp)
