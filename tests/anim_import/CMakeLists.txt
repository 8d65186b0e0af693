find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS json)
find_package(fmt REQUIRED)

fray_test(anim_import fray::anim_import Boost::json fmt::fmt)
