# A test that runs a program and compares what it prints with a file, byte for byte but for
# the line ends of Windows.
function(takt_output_test target expected)
  add_test(NAME ${target} COMMAND bash -o pipefail -c "\"$@\" | diff $<$<BOOL:${WIN32}>:--strip-trailing-cr> \"$0\" -"
           ${expected} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:${target}>)
endfunction()
