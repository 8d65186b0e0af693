fray_find(protobuf::protoc REQUIRED)

# The generated code is a library of its own, so that neither warnings nor linters apply to it.
set(generated)
foreach(schema animation assets letter recording stored value wire)
  set(outputs ${CMAKE_CURRENT_BINARY_DIR}/fray/proto/${schema}.pb.cc ${CMAKE_CURRENT_BINARY_DIR}/fray/proto/${schema}.pb.h)
  add_custom_command(OUTPUT ${outputs}
                     COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR} fray/proto/${schema}.proto
                     WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
                     DEPENDS fray/proto/${schema}.proto fray/proto/animation.proto fray/proto/assets.proto
                             fray/proto/stored.proto fray/proto/value.proto
                     VERBATIM)
  list(APPEND generated ${outputs})
endforeach()
add_library(fray_messages STATIC ${generated})
target_compile_features(fray_messages PUBLIC cxx_std_20)
target_include_directories(fray_messages SYSTEM PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
target_link_libraries(fray_messages PUBLIC protobuf::libprotobuf-lite)

fray_export(messages)
if(FRAY_INSTALL)
  install(DIRECTORY fray TYPE INCLUDE COMPONENT libraries)
endif()

fray_module(proto PUBLIC fray::combat fray::messages INTERNAL_HEADERS encoding.hpp requests.hpp values.hpp)
