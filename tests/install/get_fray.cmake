# Gives a project the modules in `wanted`: from the repository at FRAY_URL if that is set, or else installed.
if(FRAY_URL)
  include(FetchContent)
  set(FRAY_COMPONENTS ${wanted})
  FetchContent_Declare(fray GIT_REPOSITORY ${FRAY_URL} GIT_TAG ${FRAY_COMMIT})
  FetchContent_MakeAvailable(fray)
else()
  find_package(fray 0.1 REQUIRED COMPONENTS ${wanted})
endif()
