fray_module(anim PUBLIC fray::combat)
