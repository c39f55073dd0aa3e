cmake_minimum_required(VERSION 3.22)
project(saunter VERSION 0.3.0 LANGUAGES CXX DESCRIPTION "Samples social networks through their rate-limited APIs")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")

option(SAUNTER_TESTS "Build the tests" ON)
option(SAUNTER_FUZZ "Link the fuzz targets with libFuzzer" OFF)
option(SAUNTER_WERROR "Treat warnings as errors" OFF)

# Fused multiply-add would make a seeded walk differ between processors.
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${SAUNTER_WERROR}>:-Werror>)
# g++ 12 gives these falsely, inside std::string, std::optional and Asio.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-mismatched-new-delete>")

find_package(Boost 1.81 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(SQLiteCpp REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(systemd REQUIRED IMPORTED_TARGET libsystemd)

# Each code folder is a library of all its sources. Its include path has a link to that folder alone, so a source that
# includes from a folder which its library does not link fails to compile.
function(expose_folder name)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/${name})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/include/${name}/${name} SYMBOLIC)
endfunction()

function(add_folder name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  expose_folder(${name})
  target_include_directories(${name} PUBLIC ${PROJECT_BINARY_DIR}/include/${name})
  target_link_libraries(${name} PUBLIC ${ARGN})
endfunction()

add_folder(base Boost::headers fmt::fmt)
add_folder(sampling base)
add_folder(adapters sampling CURL::libcurl simdjson::simdjson nlohmann_json::nlohmann_json)
add_folder(config sampling)
target_link_libraries(config PRIVATE tomlplusplus::tomlplusplus simdjson::simdjson ${CSV_LIBRARY} ZLIB::ZLIB)
add_folder(storage sampling SQLiteCpp SQLite::SQLite3 PkgConfig::sodium nlohmann_json::nlohmann_json)
add_folder(results storage)
add_folder(lab adapters config results)
add_folder(daemon lab spdlog::spdlog PkgConfig::systemd Threads::Threads)
target_compile_definitions(base PUBLIC SAUNTER_VERSION="${PROJECT_VERSION}")
# The statistical tests take millions of steps, so the walks and generators are optimised in every kind of build.
target_compile_options(sampling PRIVATE -O2)
target_compile_options(lab PRIVATE -O2)

# Compiled alone, a source spends most of its time on these. The project's own headers are left out, so that each
# source still has to include those that it needs.
if(NOT CMAKE_UNITY_BUILD)
  set(common_headers <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional> <set> <span> <string>
                     <variant> <vector> <fmt/format.h> <boost/unordered/unordered_flat_map.hpp>)
  foreach(folder sampling adapters config storage results lab daemon)
    target_precompile_headers(${folder} PRIVATE ${common_headers})
  endforeach()
endif()

add_executable(saunter daemon/main.cpp)
target_link_libraries(saunter PRIVATE daemon CLI11::CLI11)

expose_folder(tests)
if(SAUNTER_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SAUNTER_TESTS OR SAUNTER_FUZZ)
  add_subdirectory(tests/fuzz)
endif()

include(packaging/install.cmake)
