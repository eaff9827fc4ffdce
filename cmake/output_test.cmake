# A test that runs a program and compares what it prints with a file, byte for byte.
function(takt_output_test target expected)
  add_test(NAME ${target} COMMAND bash -o pipefail -c "\"$@\" | diff \"$0\" -"
           ${expected} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}>)
endfunction()
