# Other builds only compile these, so that they are linted and cannot rot.
foreach(name config graph replies seeds)
  if(SAUNTER_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
    target_compile_options(fuzz_${name} PRIVATE -O0)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE $<IF:$<STREQUAL:${name},replies>,adapters,config>)
endforeach()

if(SAUNTER_FUZZ)
  # The readers need no walks.
  get_target_property(sources sampling SOURCES)
  list(FILTER sources INCLUDE REGEX "/sampling/(generators|graph\\.|pieces\\.|units\\.)")
  set_target_properties(sampling PROPERTIES SOURCES "${sources}")
endif()
