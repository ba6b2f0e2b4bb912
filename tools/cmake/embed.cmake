# embed(NAME FILE...) gives worklog_core the function embedded::NAME(), which returns those files. The build runs
# this same file as a script to write the function.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(embed name)
    set(output ${PROJECT_BINARY_DIR}/generated/${name}.cpp)
    add_custom_command(OUTPUT ${output} DEPENDS ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM
      COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${ARGN}" -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    add_library(worklog_${name} STATIC ${output})
    target_include_directories(worklog_${name} PRIVATE ${PROJECT_SOURCE_DIR})
    set_target_properties(worklog_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # Nothing for clang-tidy.
    target_link_libraries(worklog_core PRIVATE worklog_${name})
  endfunction()
  return()
endif()

set(rows "")
foreach(path IN LISTS FILES)
  cmake_path(GET path FILENAME name)
  file(SIZE ${path} size)
  file(READ ${path} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "    {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"src/base/support/embedded.hpp\"
std::span<const worklog::embedded::File> worklog::embedded::${NAME}() {
  static constexpr File files[] = {\n${rows}  };
  return files;
}\n")
