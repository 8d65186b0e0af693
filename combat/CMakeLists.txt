fray_module(combat PRIVATE fray::checkpoint fray::prefetch INTERNAL_HEADERS attributes.hpp floors.hpp limits.hpp names.hpp utf8.hpp)
# Each goes through all of a World's state, and takes as long as a whole batch.
set_source_files_properties(src/world/checkpoint.cpp src/world/reload.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
