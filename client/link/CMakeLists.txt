fray_module(link PUBLIC fray::combat)
