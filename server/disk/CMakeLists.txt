fray_module(disk INTERNAL)
