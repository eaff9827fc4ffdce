# Compiler options for Takt's own targets, and those that takt::core passes on to its users.

if(NOT CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
  message(FATAL_ERROR "Takt needs GCC 12 or Clang 14, or later; found ${CMAKE_CXX_COMPILER_ID}")
endif()

# A fused multiply-add rounds once where the source rounds twice. GCC's vectoriser fuses some
# patterns even with contraction off, so on x86 the instructions themselves are taken away.
set(takt_determinism_options "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  list(APPEND takt_determinism_options
       "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-mno-fma$<SEMICOLON>-mno-fma4$<SEMICOLON>-mno-avx512f>")
endif()

if(TAKT_SANITIZE)
  add_compile_options(-fsanitize=${TAKT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${TAKT_SANITIZE})
endif()

# Compiles a dozen files as one unit, which parses their headers once.
function(takt_batch target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  if(NOT DEFINED CMAKE_UNITY_BUILD_BATCH_SIZE)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
  endif()
endfunction()

function(takt_own_code target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wold-style-cast
    # Without this, position-independent code may not inline its own functions.
    -fno-semantic-interposition
    # GCC 12 sees an overlapping copy in "text" + std::string (GCC bug 105329).
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
    $<$<BOOL:${TAKT_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()
