find_package(GTest REQUIRED)

# Each folder of C++ tests is one program.
function(add_test_folder name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  if(sources)
    add_executable(${name}_tests ${sources})
    target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
  endif()
endfunction()

add_test_folder(walks sampling)
add_test_folder(estimation sampling)
add_test_folder(adapters adapters)
add_test_folder(contract adapters)
add_test_folder(config config ZLIB::ZLIB)
add_test_folder(results results)
add_test_folder(crawl daemon)
