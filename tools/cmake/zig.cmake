# Builds for ZIG_TARGET with the zig in the folder ZIG_FOLDER. It needs no SDK, even for macOS.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_TARGET ZIG_FOLDER)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
if(ZIG_TARGET MATCHES "macos")
  set(CMAKE_SYSTEM_NAME Darwin)
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()
set(CMAKE_C_COMPILER ${ZIG_FOLDER}/zig cc -target ${ZIG_TARGET} -g0)
set(CMAKE_CXX_COMPILER ${ZIG_FOLDER}/zig c++ -target ${ZIG_TARGET} -g0)
# CMake takes these as single words, so tools/build-for makes a script for each.
set(CMAKE_AR ${ZIG_FOLDER}/zig-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${ZIG_FOLDER}/zig-ranlib CACHE FILEPATH "")
