fray_test(map_import fray::map_import fray::content)
