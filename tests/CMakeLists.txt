find_package(GTest REQUIRED)

# Each folder of C++ tests is one program.
function(add_test_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    add_executable(${name}_tests ${sources})
    target_include_directories(${name}_tests PRIVATE ${PROJECT_BINARY_DIR}/include/tests)
    target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    if(common_headers)
      target_precompile_headers(${name}_tests PRIVATE ${common_headers} <gmock/gmock.h>)
    endif()
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  endif()
endfunction()

add_test_folder(walks lab)
add_test_folder(estimation lab)
add_test_folder(adapters adapters)
add_test_folder(contract lab)
add_test_folder(config lab ZLIB::ZLIB)
add_test_folder(results lab)
add_test_folder(crawl daemon)

# A folder must not see the one above it.
foreach(pair base/sampling sampling/storage adapters/config config/adapters storage/results results/lab lab/daemon)
  get_filename_component(lower ${pair} DIRECTORY)
  get_filename_component(upper ${pair} NAME)
  file(GLOB_RECURSE headers RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/${upper}/*.hpp)
  list(GET headers 0 header)
  add_test(NAME ${lower}_cannot_include_${upper} COMMAND_EXPAND_LISTS COMMAND ${CMAKE_CXX_COMPILER} -M -x c++ /dev/null
           "-I$<JOIN:$<TARGET_PROPERTY:${lower},INCLUDE_DIRECTORIES>,;-I>" -include ${header})
  set_tests_properties(${lower}_cannot_include_${upper} PROPERTIES PASS_REGULAR_EXPRESSION "fatal error: .?${header}")
endforeach()
