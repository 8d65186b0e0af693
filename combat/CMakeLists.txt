fray_module(combat UNITY PRIVATE fray::checkpoint)
# It takes as long as a whole batch.
set_source_files_properties(src/world/checkpoint.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
