fray_module(disk)
