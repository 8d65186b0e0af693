fray_test(acting fray::anim_import fray::client fray::session)
