fray_module(combat UNITY)
