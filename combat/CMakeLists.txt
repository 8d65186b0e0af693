fray_module(combat)
