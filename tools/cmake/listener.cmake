# Gives worklog_core its web server. cpp-httplib is compiled in where it is one header; where it is a shared library,
# it is loaded on demand, for the reason that src/base/platform/listener/loader.cpp gives.

set(folder src/base/platform/listener)
if(NOT HTTPLIB_LIBRARY)
  target_sources(worklog_core PRIVATE ${folder}/httplib.cpp)
  target_link_libraries(worklog_core PUBLIC $<$<BOOL:${WIN32}>:ws2_32>)
  return()
endif()

# The layout of its classes depends on the features that it was built with.
cmake_path(REPLACE_FILENAME HTTPLIB_LIBRARY pkgconfig/cpp-httplib.pc OUTPUT_VARIABLE description)
file(STRINGS ${description} flags REGEX "^Cflags:")
string(REGEX MATCHALL "CPPHTTPLIB_[A-Z_]+" features "${flags}")

add_library(worklog_listener MODULE ${folder}/httplib.cpp)
target_compile_definitions(worklog_listener PRIVATE WORKLOG_LISTENER_MODULE ${features})
target_compile_options(worklog_listener PRIVATE $<TARGET_PROPERTY:worklog_core,INTERFACE_COMPILE_OPTIONS>)
target_include_directories(worklog_listener PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(worklog_listener SYSTEM PRIVATE ${libcpp_httplib_dev_HEADERS})
target_link_libraries(worklog_listener PRIVATE ${HTTPLIB_LIBRARY} -s)
embed(listener_module $<TARGET_FILE:worklog_listener>)
target_sources(worklog_core PRIVATE ${folder}/loader.cpp)
