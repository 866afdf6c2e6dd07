option(EBB_BUILD_FUZZERS "Build the libFuzzer targets, which need clang" OFF)
if(NOT EBB_BUILD_FUZZERS)
  return()
endif()

foreach(name IN ITEMS table json setting document)
  ebb_add_program(fuzz_${name} SOURCES ${name}.cpp LINK ebb::io)
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_${name} PRIVATE ${sanitizers})
  target_compile_definitions(fuzz_${name} PRIVATE _GLIBCXX_ASSERTIONS)
  target_link_options(fuzz_${name} PRIVATE ${sanitizers})
endforeach()

# toml++ 3.3 reaches a `default` that it calls unreachable when it tests some letters, such as é,
# for white space. Every case of that switch answers no for them, and the report would end each run.
target_compile_options(fuzz_document PRIVATE -fno-sanitize=unreachable)
