fray_test(anim fray::anim)
