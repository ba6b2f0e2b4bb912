add_executable(worklog_floor floor.cpp)
target_link_libraries(worklog_floor PRIVATE worklog_core)
